// Gives a stack to a kernel that has subroutines, or private arrays of variable size.
#pragma once

#include "compiler/kernel.h"

namespace emu {

/// Turns each Call and Return into a jump, by way of one switch. The variables, and the values that
/// are needed after such a jump, move to the stack. The body is still one function, so barriers and
/// checks work in a subroutine as they do anywhere.
void lowerStack(Kernel &kernel);

} // namespace emu
