// Floating-point arithmetic and conversions.
#include "compiler/esimd/lowerings.h"
#include "compiler/esimd/vectors.h"
#include "compiler/lowering/arithmetic.h"

using namespace llvm;

namespace emu::esimd {
namespace {

/// Of a float's mantissa, half and tfloat32 lack this many bits.
constexpr unsigned droppedBits = 13;
constexpr std::uint32_t signBit = 1U << 31;

} // namespace

Lowering fromLibrary(StringRef function) {
  return [function](Call &call) -> Value * {
    return call.size() == 1 ? mathFunction(function, {call[0]})
                            : mathFunction(function, {call[0], call[1]});
  };
}

Value *divide(Call &call) { return call[0] / call[1]; }

Value *reciprocal(Call &call) { return call[0].like(1) / call[0]; }

Value *reciprocalRoot(Call &call) { return call[0].like(1) / call[0].apply(Intrinsic::sqrt); }

Value *fraction(Call &call) { return call[0] - call[0].apply(Intrinsic::floor); }

Value *dotProduct4(Call &call) {
  const Expr products = call[0] * call[1];
  const auto term = [&](int k) {
    return permute(products, elementCount(call.type()), [&](int i) { return i / 4 * 4 + k; });
  };
  Expr sum = term(0);
  for (int k = 1; k < 4; ++k)
    sum = sum + term(k);
  return sum;
}

Value *clampToUnit(Call &call) {
  // The headers pass bfloat16 and tfloat32 as integers, which no GPU can saturate either.
  if (!call.type()->isFPOrFPVectorTy())
    throw Unsupported("saturation of bfloat16 or tfloat32");
  const Expr x = call[0];
  return (x > 0).choose((x < 1).choose(x, 1), 0);
}

Value *realToInteger(Call &call) {
  if (!call[0].type()->isFPOrFPVectorTy())
    throw Unsupported("saturation of bfloat16 or tfloat32");
  return saturateReal(call[0], call.type(), intrinsicName(call.symbol) == "fptosi.sat");
}

Value *convertBfloat16(Call &call) {
  return call[0].bits() == 16 ? bfloat16ToFloat(call[0]) : floatToBfloat16(call[0]).as(call.type());
}

Value *convertTf32(Call &call) {
  const Expr x = call[0];
  const Expr denormal = x.apply(Intrinsic::fabs) < double{std::numeric_limits<float>::min()};
  return denormal.choose(x.asInteger() & signBit, roundFloatBits(x, droppedBits)).as(call.type());
}

Value *roundStochastically(Call &call) {
  const Expr x = call[0], magnitude = x.apply(Intrinsic::fabs);
  const Expr random = call[1].asInteger().resized(32) & ((1U << droppedBits) - 1);
  const Expr raised = (magnitude.asInteger() + random).as(x.type());
  // The conversion rounds to nearest, so one step back truncates. Past the last exponent of half
  // there is only infinity.
  const Expr nearest = raised.resized(call.getHalfTy());
  const Expr roundedUp = (nearest.resized(x.type()) > raised) & (raised < 0x1p16);
  const Expr truncated = (nearest.asInteger() - roundedUp.resized(16)).as(call.type());
  const Expr plain = x.resized(call.getHalfTy());
  return (magnitude < 0x1p16).choose(truncated.apply(Intrinsic::copysign, plain), plain);
}

} // namespace emu::esimd
