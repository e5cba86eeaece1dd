// What tags stand for.
#pragma once

#include "core/finding.h"

namespace emu {
struct Grid;
}

namespace emu::uninitialised {

/// The tag that has been out of use longest: copies of an allocation's bytes may outlive it.
std::uint8_t takeDeviceTag(const MemoryObject &object);
void releaseDeviceTag(std::uint8_t tag, std::uint64_t begin);

/// Says in the finding where a byte with this tag, met in this launch, came from.
void explainOrigin(Finding &finding, std::uint8_t tag, const Grid &grid);

} // namespace emu::uninitialised
