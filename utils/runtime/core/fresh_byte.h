#pragma once

#include <cstdint>

namespace emu {

/// What new memory holds. It is far from zero both as an integer and as a floating-point number.
inline constexpr std::uint8_t freshByte = 0xcd;

} // namespace emu
