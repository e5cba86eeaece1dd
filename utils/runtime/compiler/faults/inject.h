// Plants the fault that --inject names in a lowered kernel.
#pragma once

#include "compiler/kernel.h"

namespace emu {

void injectFault(Kernel &kernel);

} // namespace emu
