// Operations on vectors that x86 lacks, and that LLVM would do element by element.
#include "compiler/cpu/stages.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {
namespace {

/// Below this a quotient of doubles, cut off, is that of the integers.
constexpr unsigned exactBits = 52;

Expr divideAsReals(Emitter &emit, const BinaryOperator &division, bool isSigned) {
  const Expr dividend = emit(division.getOperand(0)), divisor = emit(division.getOperand(1));
  Type *reals = dividend.type()->getWithNewType(dividend.bits() <= 16 ? emit.getFloatTy()
                                                                      : emit.getDoubleTy());
  const auto real = [&](Value *integer) {
    return emit(isSigned ? emit.CreateSIToFP(integer, reals) : emit.CreateUIToFP(integer, reals));
  };
  const Expr exact = real(dividend) / real(divisor);
  const Expr quotient = emit(isSigned ? emit.CreateFPToSI(exact, dividend.type())
                                      : emit.CreateFPToUI(exact, dividend.type()));
  return is_contained({Instruction::SDiv, Instruction::UDiv}, division.getOpcode())
             ? quotient
             : dividend - quotient * divisor;
}

void lowerDivision(Kernel &kernel, BinaryOperator &division) {
  Emitter emit(kernel, &division);
  if (division.getType()->getScalarSizeInBits() <= 32) {
    const bool isSigned =
        is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
    replace(&division, divideAsReals(emit, division, isSigned));
  } else if (division.getType()->getScalarSizeInBits() == 64 &&
             kernel.variant.target == "x86-64-v4") {
    // Only AVX-512 converts such integers. A negative one counts as large.
    const Expr both =
        emit(emit.CreateFreeze(emit(division.getOperand(0)) | division.getOperand(1)));
    const Expr isLarge = (emit(emit.CreateOrReduce(both)) >> exactBits).isNot(0);
    replace(&division, emit.rarelyOr(
                           isLarge, [&] { return emit(emit.Insert(division.clone())); },
                           [&] { return divideAsReals(emit, division, /*isSigned=*/true); }));
  }
}

/// Those whose result is exact in float, or is rounded from it as it would be at once.
bool worksInFloat(Intrinsic::ID id) {
  return is_contained({Intrinsic::maxnum, Intrinsic::minnum, Intrinsic::sqrt, Intrinsic::floor,
                       Intrinsic::ceil, Intrinsic::trunc, Intrinsic::round, Intrinsic::roundeven},
                      id);
}

void lowerHalves(Kernel &kernel, IntrinsicInst &call) {
  Emitter emit(kernel, &call);
  SmallVector<Value *> operands;
  for (Value *operand : call.args())
    operands.push_back(emit(operand).resized(emit.getFloatTy()));
  Value *result = emit.CreateIntrinsic(operands[0]->getType(), call.getIntrinsicID(), operands);
  replace(&call, emit(result).resized(call.getType()));
}

} // namespace

void lowerSlowVectors(Kernel &kernel) {
  for (Instruction *instruction : allOf(*kernel.body)) {
    if (elementCount(instruction->getType()) < 4)
      continue;
    if (instruction->isIntDivRem() && !isa<Constant>(instruction->getOperand(1)))
      lowerDivision(kernel, cast<BinaryOperator>(*instruction));
    else if (auto *call = dyn_cast<IntrinsicInst>(instruction);
             call && call->getType()->getScalarType()->isHalfTy() &&
             worksInFloat(call->getIntrinsicID()))
      lowerHalves(kernel, *call);
  }
}

} // namespace emu
