// Saves the modules that a program builds, so that another compiler can try them.
#pragma once

#include "core/engine.h"

#include <span>

namespace emu {

/// If SYCL_EMU_KEEP_MODULES names a folder, makes one below it with 0.spv, 1.spv, ... and
/// `options`. Throws if it cannot.
void keepModule(std::span<const ModuleSource> sources, const char *options);

} // namespace emu
