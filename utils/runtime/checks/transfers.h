// Copies, fills and frees stay within live objects that their device may access.
#pragma once

#include "core/command_observer.h"

namespace emu {

/// Refuses the call unless the device may access the range in the context with this id. Returns
/// the id of the object that holds it, or 0 for plain host memory.
std::uint64_t checkRange(const MemoryRange &range, std::uint64_t context, const Device &device);

/// Looks at each range again when its command starts.
std::unique_ptr<CommandObserver> watchTransfers();

/// Refuses the call if a region copy's source and destination differ in size, or share a byte.
void checkRegionsMatch(const MemoryRange &to, const MemoryRange &from);

/// Refuses the call unless a fill is made of whole patterns, of a size that the device takes.
void checkFill(const MemoryRange &to, std::uint64_t patternSize);
inline constexpr std::uint64_t maxFillPatternSize = 1U << 16;

/// The allocation that the pointer is the start of. Refuses the call unless it is a live one of
/// the context.
MemoryObject checkFree(const Context &context, const void *pointer);

} // namespace emu
