// Planted faults are a layer over the entry points, so the normal path knows nothing of them.
#pragma once

#include "api/dispatch.h"

namespace emu {

/// The entry points behind the fault that --inject names, if any, and if this run draws it.
Dispatch withRequestedFault(const Dispatch &sound);

} // namespace emu
