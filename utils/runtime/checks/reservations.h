// Virtual memory is mapped only where it was reserved, and once.
#pragma once

#include "core/device.h"

namespace emu {

/// Refuses the call unless live reservations of the context cover the range.
void checkReserved(std::uint64_t begin, std::uint64_t size, const Context &context);

/// Refuses the call unless none of the reserved range is mapped, and the block has bytes for it
/// all.
void checkMapping(std::uint64_t begin, std::uint64_t size, const MemoryObject &block,
                  std::uint64_t offset);

} // namespace emu
