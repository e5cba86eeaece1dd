// What the runtime does differently for a debugger.
#pragma once

#include "core/finding.h"

namespace emu {

/// Whether kernels are compiled and run so that a debugger can follow them. It never changes.
bool debugsKernels();

/// Stops in the debugger, if there is one, as near to the faulting line as the finding allows.
void stopInDebugger(const Finding &finding);

} // namespace emu
