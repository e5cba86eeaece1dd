// The engines that the driver can run on.
#pragma once

#include "core/engine.h"
#include "settings/checks.h"

namespace emu {

std::unique_ptr<Engine> makeCpuEngine(const Checks &checks);

/// Throws std::runtime_error, with the cause, when no NVIDIA GPU can be used.
std::unique_ptr<Engine> makeCudaEngine(const Checks &checks);

} // namespace emu
