// Lock-step for the work-items of a sub-group that do not run as one vector.
#pragma once

#include "compiler/backend.h"
#include "compiler/kernel.h"

namespace emu {

/// Whether the kernel's results depend on which work-items of a sub-group run together.
bool needsLockStep(const Kernel &kernel);

/// The kernel needs lock-step, and cannot be widened. It has to be compiled anew, with
/// reconverge().
struct CannotWiden : std::exception {};

/// Expresses ballots, shuffles and the barriers of sub-groups by meetings of the whole sub-group.
void reconverge(Kernel &kernel, const Backend &backend);

} // namespace emu
