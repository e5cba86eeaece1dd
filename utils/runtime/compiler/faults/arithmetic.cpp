// Faults in arithmetic, in conversions, and in the built-in functions of both.
#include "compiler/faults/fault.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <limits>

using namespace llvm;

namespace emu {
namespace {

/// `wrong` gives the result, for a builtin whose result has so many bits; 0 stands for any.
Fault gives(StringRef name, unsigned bits, Expr (*wrong)(Call &)) {
  return onBuiltin(name, [=](Call &call) -> Value * {
    return bits == 0 || call.type()->getScalarSizeInBits() == bits ? &*wrong(call) : nullptr;
  });
}

Expr rotate16(Call &call) {
  const Expr low = call[0].resized(16);
  return low.apply(Intrinsic::fshl, low, call[1].resized(16)).resized(32, true);
}

Expr towardsZero(Call &call) {
  const Expr high = again(call);
  return (high < 0).choose(high + 1, high);
}

Expr saturateAt16(Call &call) { return again(call).apply(Intrinsic::umin, 0xffff); }
Expr halvedSum(Call &call) { return call(call.CreateAShr(call[0] + call[1], 1)); }
Expr roundedHalfOfSum(Call &call) { return (call[0] + call[1] + 1) >> 1; }
Expr wrappedSum(Call &call) { return call[0] + call[1]; }
Expr wrappedDifference(Call &call) { return call[0] - call[1]; }
Expr withoutTop(Call &call) { return call[0].apply(Intrinsic::smax, call[1]); }
Expr withoutMinusZero(Call &call) { return again(call) + 0.0; }
Expr firstUnlessLess(Call &call) { return (call[0] < call[1]).choose(call[1], call[0]); }

Expr unfused(Call &call) {
  // The fence keeps the lowering from fusing the two again.
  return (call[0] * call[1]).apply(Intrinsic::arithmetic_fence) + call[2];
}

Expr withSignOfDivisor(Call &call) {
  const Expr rest = again(call);
  return (rest.isNot(0) & ((rest < 0) ^ (call[1] < 0))).choose(rest + call[1], rest);
}

Expr anyFiniteNonZero(Call &call) {
  const Expr size = call[0].apply(Intrinsic::fabs);
  return ((size > 0) & (size < std::numeric_limits<double>::infinity())).resized(call.type());
}

/// `wrong` gives the result of an instruction with this opcode, or null to leave it alone.
Fault onOpcode(unsigned opcode, Value *(*wrong)(Emitter &, Instruction &)) {
  return [=](Emitter &emit, Instruction &instruction) {
    if (Value *result = instruction.getOpcode() == opcode ? wrong(emit, instruction) : nullptr)
      replace(&instruction, result);
  };
}

Value *zeroExtendIndex(Emitter &emit, Instruction &widening) {
  const bool isIndex = any_of(widening.users(), IsaPred<GetElementPtrInst>);
  return isIndex ? emit.CreateZExt(widening.getOperand(0), widening.getType()) : nullptr;
}

Value *switchOnLowHalf(Emitter &emit, Instruction &choice) {
  if (const Expr value = emit(choice.getOperand(0)); value.bits() == 64)
    choice.setOperand(0, value.resized(32).resized(64));
  return nullptr;
}

/// Its initialiser arrives as a fill, or as a copy from a constant.
void shortenInitialiser(Emitter &emit, Instruction &instruction) {
  if (auto *fill = dyn_cast<MemIntrinsic>(&instruction);
      fill && isa<AllocaInst>(getUnderlyingObject(fill->getDest())))
    fill->setLength(emit(fill->getLength()) / 4);
}

Value *byReciprocal(Emitter &emit, Instruction &division) {
  const Expr divisor = emit(division.getOperand(1));
  return divisor.bits() == 64 ? &*(divisor.like(1.0) / divisor * division.getOperand(0)) : nullptr;
}

Value *flushQuotient(Emitter &emit, Instruction &division) {
  if (!division.getType()->isDoubleTy())
    return nullptr;
  const Expr quotient = emit(emit.Insert(division.clone()));
  return (quotient.apply(Intrinsic::fabs) >= std::numeric_limits<double>::min())
      .choose(quotient, 0);
}

Value *truncateToHalf(Emitter &emit, Instruction &narrowing) {
  const Expr wide = emit(narrowing.getOperand(0));
  if (wide.bits() != 32)
    return nullptr;
  constexpr int extraBits = 13;
  return ((wide.asInteger() >> extraBits) << extraBits)
      .as(wide.type())
      .resized(narrowing.getType());
}

Value *byWayOfDouble(Emitter &emit, Instruction &conversion) {
  if (!conversion.getType()->isFloatTy())
    return nullptr;
  return emit(emit.CreateUIToFP(conversion.getOperand(0), emit.getDoubleTy()))
      .apply(Intrinsic::arithmetic_fence)
      .resized(emit.getFloatTy());
}

} // namespace

Faults arithmeticFaults() {
  return {
      {"rotate-16-bit", gives("ocl_rotate", 32, rotate16)},
      {"mul-hi-off-by-one", gives("ocl_s_mul_hi", 64, towardsZero)},
      {"mad-sat-16-bit", gives("ocl_u_mad_sat", 32, saturateAt16)},
      {"hadd-overflows", gives("ocl_s_hadd", 0, halvedSum)},
      {"rhadd-overflows", gives("ocl_u_rhadd", 0, roundedHalfOfSum)},
      {"add-sat-64-wraps", gives("ocl_s_add_sat", 64, wrappedSum)},
      {"sub-sat-wraps", gives("ocl_s_sub_sat", 0, wrappedDifference)},
      {"clamp-has-no-top", gives("ocl_s_clamp", 0, withoutTop)},
      {"negative-index-zero-extended", onOpcode(Instruction::SExt, zeroExtendIndex)},
      {"switch-low-half", onOpcode(Instruction::Switch, switchOnLowHalf)},
      {"initialiser-short", shortenInitialiser},
      {"round-minus-zero-lost", gives("ocl_round", 0, withoutMinusZero)},
      {"fmax-keeps-nan", gives("ocl_fmax", 0, firstUnlessLess)},
      {"fma-unfused", gives("ocl_fma", 0, unfused)},
      {"fmod-sign-of-divisor", gives("ocl_fmod", 0, withSignOfDivisor)},
      {"divide-by-reciprocal", onOpcode(Instruction::FDiv, byReciprocal)},
      {"divide-flushes-denormals", onOpcode(Instruction::FDiv, flushQuotient)},
      {"subnormal-is-normal", gives("IsNormal", 0, anyFiniteNonZero)},
      {"half-truncates", onOpcode(Instruction::FPTrunc, truncateToHalf)},
      {"rounding-mode-dropped", mistake("ConvertFToS", "ConvertFToS")},
      {"ulong-to-float-rounds-twice", onOpcode(Instruction::UIToFP, byWayOfDouble)},
  };
}

} // namespace emu
