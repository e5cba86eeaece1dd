// Carries a command out.
#pragma once

#include "core/stream.h"

namespace emu {

/// Runs without the driver's lock. False when it failed; the cause has then been reported.
bool execute(const Task &task, Engine &engine, LaunchObserver &observer);

/// The kernel fault that every launch is to carry, if any.
inline constinit std::string_view plantedKernelFault;

} // namespace emu
