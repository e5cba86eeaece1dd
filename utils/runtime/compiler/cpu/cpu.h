// Turns a lowered kernel into an x86-64 image.
#pragma once

#include "compiler/backend.h"
#include "compiler/kernel.h"

namespace emu {

std::string compileForCpu(Kernel &kernel, const Backend &backend);

} // namespace emu
