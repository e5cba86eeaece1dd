// A launch has every argument set, at exactly its size, and fits the device.
#pragma once

#include "core/module.h"

namespace emu {

/// Each refuses the call.
void checkArgument(const Kernel &kernel, std::uint32_t index, std::size_t size, const void *value);
void checkLaunch(const Kernel &kernel, const EngineInfo &device);

/// Refuses the call if the engine cannot run all the work-groups at once.
void checkCooperativeLaunch(const Kernel &kernel, const Launch &launch, const Engine &engine);

} // namespace emu
