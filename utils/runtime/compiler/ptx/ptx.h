// Turns a lowered kernel into PTX.
#pragma once

#include "compiler/backend.h"
#include "compiler/kernel.h"

namespace emu {

std::string compileForPtx(Kernel &kernel, const Backend &backend);

} // namespace emu
