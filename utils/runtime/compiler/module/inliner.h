// Brings every function that a kernel can call into its body.
#pragma once

#include "compiler/kernel.h"

namespace emu {

/// Inlines each call, but for those of recursive functions and those that would make the kernel too
/// large. Their callees become subroutines.
void inlineCalls(Kernel &kernel);

} // namespace emu
