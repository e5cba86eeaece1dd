// The shadows of a kernel's values, and how each instruction passes them on.
#pragma once

#include "compiler/emitter.h"
#include "kernel_checks/uninitialised/compiler/taint.h"

namespace emu::uninitialised {

struct Shadow {
  llvm::Value *tags = nullptr;
  /// Of a bitwise value, just which bits are uninitialised. Its tags then say only where those came
  /// from. Null for any other.
  llvm::Value *bits = nullptr;
  /// An i8: the tag of an uninitialised value whose comparison has decided this one. May be null.
  llvm::Value *outcome = nullptr;
};

class ShadowValues {
public:
  ShadowValues(Kernel &kernel, const Taint &taint) : kernel(kernel), taint(taint) {}

  /// Emits the shadow of an instruction that reads no memory, once its operands have theirs.
  void derive(llvm::Instruction &instruction);
  void setTags(llvm::Value *value, llvm::Value *tags) { shadows[value] = {tags}; }
  /// Once every value has its shadow.
  void completePhis();

  /// A byte has its tag if any of its bits is uninitialised.
  Expr tagsToUse(Emitter &emit, llvm::Value *value) const;
  /// Only if all of them are, so that setting a bit-field spoils nothing.
  Expr tagsToStore(Emitter &emit, llvm::Value *value) const;
  Expr outcomeOf(Emitter &emit, llvm::Value *value) const;

private:
  Expr tagsOf(Emitter &emit, llvm::Value *value) const;
  Expr bitsOf(Emitter &emit, llvm::Value *value) const;

  Shadow ofPhi(llvm::PHINode &phi);
  Shadow ofMove(Emitter &emit, llvm::Instruction &move) const;
  Shadow ofSelect(Emitter &emit, llvm::SelectInst &select) const;
  Shadow ofOperation(Emitter &emit, llvm::Instruction &instruction) const;
  Expr outcomeBy(Emitter &emit, llvm::Instruction &instruction, const Shadow &result) const;

  // In shadow_operations.cpp.
  Shadow ofLogic(Emitter &emit, llvm::Instruction &logic) const;
  Shadow ofShift(Emitter &emit, llvm::Instruction &shift) const;
  Shadow ofSignExtension(Emitter &emit, llvm::Instruction &extension) const;
  Shadow ofMaskCast(Emitter &emit, llvm::Instruction &cast) const;
  Expr ofIntegerComparison(Emitter &emit, llvm::ICmpInst &comparison) const;
  Expr ofProduct(Emitter &emit, llvm::Instruction &product) const;
  Expr ofLaneVote(Emitter &emit, llvm::CallInst &vote) const;
  Expr ofArithmetic(Emitter &emit, llvm::Instruction &instruction) const;

  Kernel &kernel;
  const Taint &taint;
  llvm::DenseMap<const llvm::Value *, Shadow> shadows;
  std::vector<llvm::PHINode *> phis;
};

} // namespace emu::uninitialised
