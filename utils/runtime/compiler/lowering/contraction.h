// GPUs round a product and the sum that takes it only once, and DPC++'s headers count on that.
#pragma once

#include "compiler/kernel.h"

namespace emu {

/// Fuses each pair for which the module allows it, and then withdraws that leave: were it left to
/// the back end, the quick and the optimised version of a kernel would differ.
void fuseProducts(Kernel &kernel);

} // namespace emu
