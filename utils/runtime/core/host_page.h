#pragma once

#include <cstdint>

namespace emu {

inline constexpr std::uint64_t hostPageBytes = 4096;

} // namespace emu
