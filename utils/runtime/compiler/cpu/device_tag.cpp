// Under checks the addresses of device memory carry deviceTag, which keeps the host out of it.
#include "compiler/cpu/stages.h"
#include "compiler/roots.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {
namespace {

Use *maskedAccessPointer(Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  switch (intrinsic ? intrinsic->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::masked_load:
  case Intrinsic::masked_gather:
    return &instruction.getOperandUse(0);
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
    return &instruction.getOperandUse(1);
  default:
    return nullptr;
  }
}

bool mayBeTagged(Value *pointer) {
  const Value *root = rootOf(pointer);
  if (!root)
    return true;
  const std::optional<Primitive> primitive = primitiveOf(root);
  return !isa<AllocaInst>(root) && root->getType()->getPointerAddressSpace() != LocalSpace &&
         (!primitive || primitive == Primitive::Object);
}

/// The tag is cleared on the base, where the optimiser can take that out of loops.
Value *untagged(Emitter &emit, Value *pointer) {
  auto *step = dyn_cast<GetElementPtrInst>(pointer);
  if (!step || isa<Constant>(step->getPointerOperand()))
    return (emit.addressOf(pointer) & ~deviceTag).as(pointer->getType());
  return emit.CreateGEP(step->getSourceElementType(), untagged(emit, step->getPointerOperand()),
                        SmallVector<Value *>(step->indices()));
}

} // namespace

void untagAccesses(Kernel &kernel) {
  for (Instruction *instruction : allOf(*kernel.body)) {
    SmallVector<Use *, 2> pointers = accessedPointers(*instruction);
    if (Use *masked = maskedAccessPointer(*instruction))
      pointers.push_back(masked);
    for (Use *pointer : pointers)
      if (Emitter emit(kernel, instruction); mayBeTagged(*pointer))
        pointer->set(untagged(emit, *pointer));
  }
}

} // namespace emu
