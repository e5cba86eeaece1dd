// A function's address is a hash of its name. It therefore means the same in every kernel and every
// module, and a call through it is a choice among direct calls.
#pragma once

#include "compiler/kernel.h"

namespace emu {

std::uint64_t functionAddress(const llvm::Function &function);

/// Notes in the module, while all of it is loaded, which functions a pointer may name.
void markPointerTargets(llvm::Module &module);

/// Replaces each call through a pointer by a choice among the functions of its type.
void makeCallsDirect(Kernel &kernel, llvm::Function &function);

/// Puts its address in the place of each function that is used as a value.
void bindFunctions(llvm::Module &module);

} // namespace emu
