// Gives a module's specialization constants their values.
#pragma once

#include "core/engine.h"

namespace emu {

/// The module with the given values as its constants' defaults. Throws BuildError when the bytes
/// are not a sequence of SPIR-V instructions.
Bytes specialize(const ModuleSource &source);

} // namespace emu
