#include "compiler/lowering/contraction.h"

#include "compiler/emitter.h"

using namespace llvm;

namespace emu {
namespace {

bool isFusible(const Value *value) {
  const auto *product = dyn_cast<Instruction>(value);
  return product && product->getOpcode() == Instruction::FMul && product->hasAllowContract() &&
         product->hasOneUse();
}

void fuse(Kernel &kernel, Instruction &sum) {
  const unsigned place = isFusible(sum.getOperand(0)) ? 0 : 1;
  if (!isFusible(sum.getOperand(place)))
    return;
  Emitter emit(kernel, &sum);
  auto *product = cast<Instruction>(sum.getOperand(place));
  const auto negatedIfSubtracted = [&](Value *term, unsigned side) {
    return sum.getOpcode() == Instruction::FSub && side == 1 ? -emit(term) : emit(term);
  };
  const Expr factor = negatedIfSubtracted(product->getOperand(0), place);
  replace(&sum, factor.apply(Intrinsic::fma, product->getOperand(1),
                             negatedIfSubtracted(sum.getOperand(1 - place), 1 - place)));
  product->eraseFromParent();
}

} // namespace

void fuseProducts(Kernel &kernel) {
  std::vector<BinaryOperator *> sums = allOf<BinaryOperator>(*kernel.body);
  std::erase_if(sums, [](const BinaryOperator *sum) {
    // An x86 has no fused operation on halves, and going through float would round twice.
    return !is_contained({Instruction::FAdd, Instruction::FSub}, sum->getOpcode()) ||
           !sum->hasAllowContract() || sum->getType()->getScalarSizeInBits() < 32;
  });
  for (BinaryOperator *sum : sums)
    fuse(kernel, *sum);
  for (Instruction &instruction : instructions(*kernel.body))
    if (isa<FPMathOperator>(instruction))
      instruction.setHasAllowContract(false);
}

} // namespace emu
