// Finds the pointer that an address was derived from, which names the object that it should hit.
#pragma once

#include <llvm/IR/Value.h>

namespace emu {

/// Null if there is more than one candidate.
llvm::Value *rootOf(llvm::Value *pointer);

} // namespace emu
