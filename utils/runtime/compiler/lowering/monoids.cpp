#include "compiler/lowering/monoids.h"

using namespace llvm;

namespace emu {
namespace {

template <Intrinsic::ID id> Expr applying(const Expr &left, const Expr &right) {
  return left.apply(id, right);
}
template <int value> Constant *number(Type *type) {
  return type->isFloatingPointTy() ? ConstantFP::get(type, value)
                                   : ConstantInt::getSigned(type, value);
}
template <bool negative> Constant *signedLimit(Type *type) {
  const unsigned bits = type->getScalarSizeInBits();
  if (type->isFloatingPointTy())
    return ConstantFP::getInfinity(type, negative);
  return ConstantInt::get(type, negative ? APInt::getSignedMinValue(bits)
                                         : APInt::getSignedMaxValue(bits));
}

Expr plus(const Expr &left, const Expr &right) { return left + right; }
Expr times(const Expr &left, const Expr &right) { return left * right; }
Expr both(const Expr &left, const Expr &right) { return left & right; }
Expr either(const Expr &left, const Expr &right) { return left | right; }
Expr parity(const Expr &left, const Expr &right) { return left ^ right; }

} // namespace

std::span<const Monoid> monoids() {
  static const Monoid all[] = {
      {"IAdd", plus, number<0>},
      {"FAdd", plus, number<0>},
      {"IMul", times, number<1>},
      {"FMul", times, number<1>},
      {"SMin", applying<Intrinsic::smin>, signedLimit<false>},
      {"SMax", applying<Intrinsic::smax>, signedLimit<true>},
      {"UMin", applying<Intrinsic::umin>, number<-1>},
      {"UMax", applying<Intrinsic::umax>, number<0>},
      {"FMin", applying<Intrinsic::minnum>, signedLimit<false>},
      {"FMax", applying<Intrinsic::maxnum>, signedLimit<true>},
      {"BitwiseAnd", both, number<-1>},
      {"BitwiseOr", either, number<0>},
      {"BitwiseXor", parity, number<0>},
      {"LogicalAnd", both, number<1>},
      {"LogicalOr", either, number<0>},
      {"LogicalXor", parity, number<0>},
  };
  return all;
}

const Monoid &monoidNamed(StringRef name) {
  return *find_if(monoids(), [&](const Monoid &monoid) { return monoid.name == name; });
}

} // namespace emu
