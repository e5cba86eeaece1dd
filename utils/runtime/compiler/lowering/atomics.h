// Atomic accesses, as both SPIR-V and ESIMD have them.
#pragma once

#include "compiler/emitter.h"

namespace emu {

/// Each returns what the memory held before.
Expr atomicLoad(Emitter &emit, llvm::Type *type, llvm::Value *pointer, llvm::AtomicOrdering order);
Expr atomicUpdate(Emitter &emit, llvm::AtomicRMWInst::BinOp operation, llvm::Value *pointer,
                  llvm::Value *operand, llvm::AtomicOrdering order);
/// Compares bits.
Expr atomicCompareExchange(Emitter &emit, llvm::Value *pointer, llvm::Value *expected,
                           llvm::Value *desired, llvm::AtomicOrdering order);

/// Whether the fence may stand for the barrier of a non-uniform group.
bool isPartialBarrier(const llvm::FenceInst &fence);

} // namespace emu
