#include "kernel_checks/uninitialised/compiler/uses.h"

#include "compiler/primitives.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu::uninitialised {

SmallVector<OperandUse, 3> usesBy(Instruction &instruction) {
  SmallVector<OperandUse, 3> uses;
  if (const auto *branch = dyn_cast<BranchInst>(&instruction);
      (branch && branch->isConditional()) || isa<SwitchInst>(instruction) ||
      primitiveOf(&instruction) == Primitive::Ballot)
    uses.push_back({instruction.getOperand(0), UseKind::Branch});
  if (instruction.isIntDivRem())
    uses.push_back({instruction.getOperand(1), UseKind::Divisor});
  for (const Use *pointer : accessedPointers(instruction))
    uses.push_back({*pointer, UseKind::Address});
  if (const auto *block = dyn_cast<MemIntrinsic>(&instruction))
    uses.push_back({block->getLength(), UseKind::Length});
  return uses;
}

Value *storedValue(Instruction &instruction) {
  if (isa<StoreInst>(instruction))
    return instruction.getOperand(0);
  if (isa<AtomicRMWInst, MemSetInst>(instruction))
    return instruction.getOperand(1);
  return isa<AtomicCmpXchgInst>(instruction) ? instruction.getOperand(2) : nullptr;
}

} // namespace emu::uninitialised
