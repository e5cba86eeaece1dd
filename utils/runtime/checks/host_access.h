// The host must not dereference device USM.
#pragma once

#include <cstdint>

namespace emu {

/// Under checks the CPU engine puts device memory in the kernel's half of the address space.
inline bool isDeviceOnlyAddress(std::uint64_t address) { return address >> 47 == 0x1ffff; }

/// Turns the SIGSEGV of such an access into a finding. Other faults go where they went before.
void watchHostAccessToDeviceMemory();

} // namespace emu
