// Memory for USM and for images.
#pragma once

#include "core/memory_map.h"

namespace emu {

/// As Heap::allocate(), but it ends the call if memory has run out.
void *allocateMemory(const MemoryObject &object, std::uint64_t alignment, std::uint64_t offset = 0);
void freeMemory(const MemoryObject &object);

} // namespace emu
