// The operands that have to be initialised.
#pragma once

#include "compiler/kernel.h"
#include "kernel_checks/uninitialised/uninitialised.h"

namespace emu::uninitialised {

struct OperandUse {
  llvm::Value *value;
  UseKind kind;
};

llvm::SmallVector<OperandUse, 3> usesBy(llvm::Instruction &instruction);

/// What an instruction writes to memory; null if it writes nothing, or copies.
llvm::Value *storedValue(llvm::Instruction &instruction);

} // namespace emu::uninitialised
