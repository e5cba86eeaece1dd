// Rewrites the instructions of one work-item into those of all the lanes of a thread.
#pragma once

#include "compiler/cpu/divergence.h"
#include "compiler/emitter.h"

namespace emu {

class LaneEmitter : public Emitter {
public:
  LaneEmitter(Kernel &kernel, llvm::Instruction *position, const Divergence &divergence)
      : Emitter(kernel, position), width(kernel.code.width), divergence(divergence) {}

  /// Emits an instruction that is no phi and no terminator, for the lanes in `mask`. At least one
  /// of them is active.
  void emitForLanes(llvm::Instruction &instruction, llvm::Value *mask);

  /// Lane 0's value, of one that is not varying.
  Expr scalarOf(llvm::Value *original);
  Expr vectorOf(llvm::Value *original);
  llvm::Type *wideType(llvm::Type *type);
  Expr anyLane(llvm::Value *mask) { return maskBits(mask).isNot(0); }
  /// The lanes of the mask in which the condition holds. The others' conditions may be poison.
  Expr among(llvm::Value *mask, llvm::Value *condition);

  Shape shapeOf(const llvm::Value *value) const { return divergence.shapeOf(value); }
  Expr maskBits(llvm::Value *mask) { return (*this)(mask).as(getIntNTy(width)).resized(32); }
  /// Whether a value that is strided or guarded has its stride this time.
  Expr guardOf(llvm::Value *original);
  llvm::Value *emitLaneByLane(llvm::Instruction &instruction, llvm::Value *mask);

  const unsigned width;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> scalars, vectors;

private:
  Expr inLane(llvm::Value *original, const Expr &lane);

  llvm::Instruction *copy(const llvm::Instruction &instruction,
                          llvm::function_ref<llvm::Value *(llvm::Value *)> operand);
  void emitScalar(llvm::Instruction &instruction);
  llvm::Value *emitGuard(llvm::Instruction &instruction);
  llvm::Value *emitVector(llvm::Instruction &instruction, llvm::Value *mask);
  llvm::Value *emitCall(llvm::CallInst &call, llvm::Value *mask);

  // In lane_memory.cpp.
  llvm::Value *emitAccess(llvm::Instruction &access, llvm::Value *mask);
  llvm::Value *emitUpdate(llvm::AtomicRMWInst &update, llvm::Value *mask);

  const Divergence &divergence;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> guards;
};

} // namespace emu
