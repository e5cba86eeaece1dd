// Memory for USM and for images.
#pragma once

#include "core/memory_map.h"

namespace emu {

/// Places the object, whose kind, size and owners are given. Ends the call if memory has run out.
void *allocateMemory(const MemoryObject &object, std::uint64_t alignment);
void freeMemory(const MemoryObject &object);

} // namespace emu
