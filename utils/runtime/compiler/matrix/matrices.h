// joint_matrix, which arrives as SPV_KHR_cooperative_matrix with Intel's additions.
#pragma once

#include "compiler/kernel.h"

namespace emu {

/// Leaves no value of a matrix type. It has to see the variables as the user's compiler typed them.
void lowerMatrices(Kernel &kernel);

} // namespace emu
