// A debugger cannot read through deviceTag, but it can read protected pages. So under one, device
// memory has plain addresses, and is protected except while the engine works.
#pragma once

#include <cstddef>
#include <cstdint>

namespace emu {

/// Null when memory has run out.
std::byte *allocateDebuggedMemory(std::uint64_t size, std::uint64_t alignment);
/// False, and nothing is done, if the block is not such memory.
bool releaseDebuggedMemory(std::byte *block, std::uint64_t size);

/// Lifts the protection for a scope. It costs nothing without a debugger.
class DeviceMemoryAccess {
public:
  DeviceMemoryAccess();
  DeviceMemoryAccess(const DeviceMemoryAccess &) = delete;
  ~DeviceMemoryAccess();
};

} // namespace emu
