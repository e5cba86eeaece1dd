// Reports what has no meaning in C++, though a GPU carries on from it.
#pragma once

#include <cstdint>

namespace emu::undefined_behaviour {

enum class Offence : std::uint8_t { DivisionByZero, RemainderByZero, Unreachable, FalseAssumption };

} // namespace emu::undefined_behaviour
