#pragma once

#include "core/engine.h"

namespace emu {

/// The engine that the settings ask for. Throws std::runtime_error if it cannot start.
std::unique_ptr<Engine> makeEngine();

} // namespace emu
