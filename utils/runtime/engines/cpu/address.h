// The addresses that programs hold, and the ones that this process can use.
#pragma once

#include "compiler/abi.h"

namespace emu {

template <typename T = std::byte> T *reachable(std::uint64_t address) {
  return reinterpret_cast<T *>(address & ~deviceTag);
}

inline std::uint64_t addressOf(const void *pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}

} // namespace emu
