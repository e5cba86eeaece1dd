#include "compiler/lowering/arithmetic.h"

using namespace llvm;

namespace emu {
namespace {

constexpr int doubleFractionBits = 52, doubleBias = 1023;

// A double holds every float as a normal number, and every such product exactly.

Expr scaleFloat(const Expr &wide, const Expr &exponent) {
  const Expr clamped = exponent.apply(Intrinsic::smax, -512).apply(Intrinsic::smin, 512);
  return wide * ((clamped + doubleBias).resized(64) << doubleFractionBits).as(wide.type());
}

Expr exponentOfFloat(const Expr &wide) {
  return (wide.apply(Intrinsic::fabs).asInteger() >> doubleFractionBits).resized(32) - doubleBias;
}

} // namespace

Expr mathFunction(StringRef name, ArrayRef<Expr> operands) {
  const Expr &first = operands.front();
  Emitter &emit = *first.emitter;
  if (first.bits() < 64 && name == "ldexp")
    return scaleFloat(first.resized(emit.getDoubleTy()), first.like(operands[1]))
        .resized(emit.getFloatTy())
        .resized(first.type());
  if (first.bits() < 64 && name == "ilogb")
    return exponentOfFloat(first.resized(emit.getDoubleTy()));
  SmallVector<Value *> promoted;
  for (const Expr &operand : operands)
    promoted.push_back(
        first.like(operand.bits() == 16 ? operand.resized(emit.getFloatTy()) : operand));
  if (name == "ilogb")
    return emit.primitive(Primitive::Math, first.type()->getWithNewType(emit.getInt32Ty()),
                          promoted, name);
  return emit.primitive(Primitive::Math, promoted[0]->getType(), promoted, name)
      .resized(first.type());
}

Expr saturate(const Expr &value, bool fromSigned, Type *to, bool toSigned) {
  const unsigned fromBits = value.bits(), toBits = to->getScalarSizeInBits();
  const auto limit = [&](const APInt &bound) { return ConstantInt::get(value.type(), bound); };
  Expr clamped = value;
  if (fromSigned && !toSigned)
    clamped = clamped.apply(Intrinsic::smax, 0);
  else if (fromSigned && toBits < fromBits)
    clamped =
        clamped.apply(Intrinsic::smax, limit(APInt::getSignedMinValue(toBits).sext(fromBits)));
  if (const unsigned magnitude = toBits - toSigned; magnitude < fromBits - fromSigned)
    clamped = clamped.apply(fromSigned ? Intrinsic::smin : Intrinsic::umin,
                            limit(APInt::getLowBitsSet(fromBits, magnitude)));
  return clamped.resized(to, fromSigned);
}

Expr saturateReal(const Expr &value, Type *to, bool toSigned) {
  Emitter &emit = *value.emitter;
  return emit(emit.CreateIntrinsic(toSigned ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                   {to, value.type()}, {value}));
}

Expr multiplyHigh(const Expr &left, const Expr &right, bool isSigned) {
  const unsigned bits = left.bits();
  const Expr wide = left.resized(2 * bits, isSigned);
  return ((wide * right.resized(2 * bits, isSigned)) >> bits).resized(bits);
}

Expr roundFloatBits(const Expr &value, unsigned dropped) {
  constexpr std::uint32_t quietBit = 1U << 22;
  const Expr bits = value.asInteger();
  const Expr rounded = bits + ((bits >> dropped) & 1) + ((1U << (dropped - 1)) - 1);
  return value.is(value).choose(rounded, bits | quietBit) & (~0U << dropped);
}

Expr floatToBfloat16(const Expr &value) { return (roundFloatBits(value, 16) >> 16).resized(16); }

Expr bfloat16ToFloat(const Expr &bits) {
  return (bits.asInteger().resized(32) << 16)
      .as(bits.type()->getWithNewType(bits.emitter->getFloatTy()));
}

} // namespace emu
