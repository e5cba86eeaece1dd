// OpenCL.std's common and geometric functions, and its shuffles of vectors.
#include "compiler/lowering/arithmetic.h"
#include "compiler/lowering/call.h"

#include <numbers>

using namespace llvm;

namespace emu {
namespace {

Expr dot(const Expr &left, const Expr &right) {
  const Expr products = left * right;
  Expr total = products[0];
  for (unsigned i = 1; i < elementCount(left.type()); ++i)
    total = total + products[i];
  return total;
}

Expr fastLength(const Expr &p) { return dot(p, p).apply(Intrinsic::sqrt); }

/// Free of overflow and underflow in the squares.
Expr length(const Expr &p) {
  if (p.bits() < 64)
    return fastLength(p.resized(p.emitter->getDoubleTy())).resized(p.type());
  Expr total = p[0].apply(Intrinsic::fabs);
  for (unsigned i = 1; i < elementCount(p.type()); ++i)
    total = mathFunction("hypot", {total, p[i]});
  return total;
}

Expr normalize(const Expr &p) {
  const Expr wide = p.resized(p.emitter->getDoubleTy());
  // Infinite elements alone decide the direction.
  const Expr infinite = wide.apply(Intrinsic::fabs).is(HUGE_VAL);
  const Expr direction = infinite.choose(wide.like(1).apply(Intrinsic::copysign, wide), wide * 0);
  Expr anyInfinite = infinite[0];
  for (unsigned i = 1; i < elementCount(p.type()); ++i)
    anyInfinite = anyInfinite | infinite[int(i)];
  const Expr finite = anyInfinite.choose(direction, wide);
  const Expr size = p.bits() < 64 ? fastLength(finite) : length(finite);
  const Expr unit = p.bits() < 64 ? finite * (size.like(1) / size) : finite / size;
  return size.is(0).choose(p, unit.resized(p.type()));
}

Expr clampReal(const Expr &x, const Expr &low, const Expr &high) {
  return x.apply(Intrinsic::maxnum, low).apply(Intrinsic::minnum, high);
}

Value *lowerCross(Call &call) {
  const Expr a = call[0], b = call[1];
  return call.fromElements(call.type(), [&](int i) -> Value * {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    return i == 3 ? a[0].like(0) : a[j] * b[k] - a[k] * b[j];
  });
}

Value *lowerSmoothstep(Call &call) {
  const Expr x = call[2], low = x.like(call[0]);
  const Expr t = clampReal((x - low) / (x.like(call[1]) - low), x.like(0), x.like(1));
  return t * t * (t * -2 + 3);
}

Value *lowerVectorShuffle(Call &call) {
  const unsigned count = elementCount(call[0].type()), sources = call.size() - 1;
  return call.fromElements(call.type(), [&](int i) -> Value * {
    const Expr index = call[sources][i], within = index & (count - 1);
    return (index & count).is(0).choose(call[0][within], call[sources - 1][within]);
  });
}

} // namespace

void addGeometry(Builtins &builtins) {
  builtins["Dot"] = [](Call &c) -> Value * { return dot(c[0], c[1]); };
  builtins["VectorTimesScalar"] = [](Call &c) -> Value * { return c[0] * c[1]; };
  builtins["ocl_cross"] = lowerCross;
  builtins["ocl_length"] = [](Call &c) -> Value * { return length(c[0]); };
  builtins["ocl_distance"] = [](Call &c) -> Value * { return length(c[0] - c[1]); };
  builtins["ocl_normalize"] =
      builtins["ocl_fast_normalize"] = [](Call &c) -> Value * { return normalize(c[0]); };
  builtins["ocl_fast_length"] = [](Call &c) -> Value * { return fastLength(c[0]); };
  builtins["ocl_fast_distance"] = [](Call &c) -> Value * { return fastLength(c[0] - c[1]); };

  builtins["ocl_fclamp"] = [](Call &c) -> Value * { return clampReal(c[0], c[1], c[2]); };
  builtins["ocl_degrees"] = [](Call &c) -> Value * { return c[0] * (180 / std::numbers::pi); };
  builtins["ocl_radians"] = [](Call &c) -> Value * { return c[0] * (std::numbers::pi / 180); };
  builtins["ocl_mix"] = [](Call &c) -> Value * { return c[0] + (c[1] - c[0]) * c[2]; };
  builtins["ocl_step"] = [](Call &c) -> Value * { return (c[1] < c[0]).choose(c[1].like(0), 1); };
  builtins["ocl_smoothstep"] = lowerSmoothstep;
  builtins["ocl_sign"] = [](Call &c) -> Value * {
    const Expr x = c[0];
    return x.is(x).choose(x.is(0).choose(x, x.like(1).apply(Intrinsic::copysign, x)), 0);
  };
  builtins["ocl_shuffle"] = builtins["ocl_shuffle2"] = lowerVectorShuffle;
}

} // namespace emu
