// Integer arithmetic and operations on bits.
#include "compiler/esimd/lowerings.h"
#include "compiler/lowering/arithmetic.h"

using namespace llvm;

namespace emu::esimd {
namespace {

/// What a name such as `usshl.sat` says: an unsigned result, signed operands, saturation.
struct Signs {
  explicit Signs(const Call &call)
      : name(intrinsicName(call.symbol)), result(name[0] == 's'), operands(name[1] == 's'),
        saturates(name.ends_with(".sat")) {}

  StringRef name;
  bool result, operands, saturates;
};

/// Counts of bits are taken modulo the operand's size.
Expr bitCount(const Expr &count) { return count & (count.bits() - 1); }

/// `width` ones, at the low end.
Expr lowBits(const Expr &width) { return (width.like(1) << bitCount(width)) - 1; }

Expr shiftRightSigned(const Expr &value, Value *count) {
  return (*value.emitter)(value.emitter->CreateAShr(value, count));
}

} // namespace

Value *truncateSaturating(Call &call) {
  const Signs signs(call);
  return saturate(call[0], signs.operands, call.type(), signs.result);
}

Value *shiftLeft(Call &call) {
  const Signs signs(call);
  const unsigned bits = std::max({call[0].bits(), call.type()->getScalarSizeInBits(), 32U});
  const Expr count = bitCount(call[1].resized(bits));
  if (!signs.saturates)
    return (call[0].resized(bits, signs.operands) << count).resized(call.type());
  const Expr exact = call[0].resized(2 * bits, signs.operands) << count.resized(2 * bits);
  return saturate(exact, signs.operands, call.type(), signs.result);
}

Value *rotate(Call &call) {
  const bool left = intrinsicName(call.symbol) == "rol";
  return call[0]
      .apply(left ? Intrinsic::fshl : Intrinsic::fshr, call[0], call[1])
      .resized(call.type());
}

Value *productHigh(Call &call) { return multiplyHigh(call[0], call[1], Signs(call).result); }

Value *dotProductOfBytes(Call &call) {
  const Signs signs(call);
  const auto byte = [&](const Expr &dwords, int i) {
    return (dwords >> 8 * i).resized(8).resized(32, signs.operands);
  };
  Expr products = call[1].like(0);
  for (int i = 0; i < 4; ++i) {
    const Expr left = byte(call[1], i);
    products = products + left * byte(call[2], i);
  }
  if (!signs.saturates)
    return call[0] + products;
  const Expr accumulator = call[0].resized(64, signs.operands);
  return saturate(accumulator + products.resized(64, /*isSigned=*/true), /*fromSigned=*/true,
                  call.type(), signs.result);
}

Value *countBits(Call &call) { return call[0].apply(Intrinsic::ctpop).resized(call.type()); }

Value *firstBitLow(Call &call) {
  const Expr position = call[0].apply(Intrinsic::cttz);
  return call[0].isNot(0).choose(position, -1);
}

Value *firstBitHigh(Call &call) {
  Expr bits = call[0];
  if (Signs(call).result)
    bits = bits ^ shiftRightSigned(bits, bits.like(bits.bits() - 1));
  const Expr position = bits.apply(Intrinsic::ctlz);
  return bits.isNot(0).choose(position, -1);
}

Value *insertField(Call &call) {
  const Expr offset = bitCount(call[1]), field = lowBits(call[0]) << offset, base = call[3];
  return (((call[2] << offset) ^ base) & field) ^ base;
}

Value *extractField(Call &call) {
  const Expr ones = lowBits(call[0]), sign = ones ^ (ones >> 1);
  return ((shiftRightSigned(call[2], bitCount(call[1])) & ones) ^ sign) - sign;
}

Value *booleanFunction(Call &call) {
  // Bit i of the table is the result where the three operands' bits spell i, the first lowest.
  const std::uint64_t table = call.constant(3);
  Expr result = call[0].like(0);
  for (unsigned row = 0; row < 8; ++row) {
    if ((table >> row & 1) == 0)
      continue;
    Expr term = result.like(-1);
    for (unsigned i = 0; i < 3; ++i)
      term = term & (row >> i & 1 ? call[i] : ~call[i]);
    result = result | term;
  }
  return result;
}

} // namespace emu::esimd
