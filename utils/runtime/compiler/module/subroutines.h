// A function that is not inlined becomes a subroutine: a region of the kernel's body that begins
// with Enter and ends with Return. To the lowering a Call of it is one more primitive, and
// lowering/stack.h then turns all three into jumps.
#pragma once

#include "compiler/kernel.h"

namespace emu {

/// Replaces the call by a Call of the subroutine with this index.
void callSubroutine(Kernel &kernel, llvm::CallInst &call, unsigned index);

/// Adds a region for each function, and returns the call of it there, which is yet to be inlined.
std::vector<llvm::CallInst *> addSubroutines(Kernel &kernel,
                                             llvm::ArrayRef<llvm::Function *> functions);

} // namespace emu
