// Planted faults are a layer over the entry points, so the normal path knows nothing of them.
#pragma once

#include "api/dispatch.h"

namespace emu {

/// Plants the fault that --inject names, if any, and if this run draws it.
void plantRequestedFault(Dispatch &table);

} // namespace emu
