// OpenCL.std's floating-point functions. Those that the C library lacks are built from the others,
// within the errors that the OpenCL environment specification allows.
#include "compiler/lowering/arithmetic.h"
#include "compiler/lowering/call.h"

#include <numbers>

using namespace llvm;

namespace emu {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

Expr magnitude(const Expr &x) { return x.apply(Intrinsic::fabs); }
Expr withSignOf(const Expr &x, const Expr &sign) { return x.apply(Intrinsic::copysign, sign); }
Expr isFinite(const Expr &x) { return magnitude(x) < infinity; }
Expr isNegative(const Expr &x) { return x.asInteger() < 0; }
Expr isOdd(const Expr &whole) { return (whole * 0.5).apply(Intrinsic::floor).isNot(whole * 0.5); }

Expr toReal(const Expr &integer, const Expr &shape) {
  return (*shape.emitter)(shape.emitter->CreateSIToFP(shape.like(integer), shape.type()));
}

/// Computes in the next wider type, where there is one.
template <typename Function> Expr widened(const Expr &x, Function function) {
  Emitter &emit = *x.emitter;
  return function(x.resized(x.bits() == 16 ? emit.getFloatTy() : emit.getDoubleTy()))
      .resized(x.type());
}

/// x modulo 2, in [-1, 1], exactly.
Expr halfTurns(const Expr &x) { return x - (x * 0.5).apply(Intrinsic::roundeven) * 2; }

Expr sinPi(const Expr &x) {
  const Expr turns = halfTurns(x), size = magnitude(turns);
  const Expr sine = mathFunction("sin", {size.apply(Intrinsic::minnum, -size + 1) * pi});
  return withSignOf(sine, sine.is(0).choose(x, turns));
}

Expr cosPi(const Expr &x) { return mathFunction("sin", {(-magnitude(halfTurns(x)) + 0.5) * pi}); }

Expr powerOfPositive(const Expr &x, const Expr &y) {
  const Expr undefined = (x < 0) | x.isNot(x) | y.isNot(y) | (x.is(1) & ~isFinite(y)) |
                         (y.is(0) & (x.is(0) | x.is(infinity)));
  return undefined.choose(x.like(notANumber), mathFunction("pow", {magnitude(x), y}));
}

Expr integerPower(const Expr &x, const Expr &n) {
  const Expr wide = x.resized(x.emitter->getDoubleTy());
  return mathFunction("pow", {wide, toReal(n, wide)}).resized(x.type());
}

Expr integerRoot(const Expr &x, const Expr &n) {
  const Expr size = magnitude(x).resized(x.emitter->getDoubleTy()), degree = toReal(n, size);
  // 1/n is rounded, which a large x would magnify: the second factor makes up for it.
  const Expr exponent = degree.like(1) / degree;
  const Expr excess = (-exponent).apply(Intrinsic::fma, degree, 1) / degree;
  const Expr root = mathFunction("pow", {size, exponent});
  const Expr refined = ((size > 0) & isFinite(size))
                           .choose(root * mathFunction("pow", {size, excess}), root)
                           .resized(x.type());
  const Expr signedRoot = isOdd(degree).choose(withSignOf(refined, x), refined);
  return (degree.is(0) | ((x < 0) & ~isOdd(degree))).choose(x.like(notANumber), signedRoot);
}

Expr nextAfter(const Expr &x, const Expr &y) {
  const Expr bits = x.asInteger();
  const Expr away = ((x < y) ^ isNegative(x)).choose(bits + 1, bits - 1).as(x.type());
  const Expr moved = x.is(0).choose(withSignOf(bits.like(1).as(x.type()), y), away);
  return x.is(y).choose(y, (x.is(x) & y.is(y)).choose(moved, x + y));
}

Expr integerExponent(const Expr &x) {
  const Expr exponent = mathFunction("ilogb", {x});
  // OpenCL's FP_ILOGB0 and FP_ILOGBNAN are the same everywhere; the C library's are not.
  return x.is(0).choose(exponent.like(INT32_MIN), isFinite(x).choose(exponent, INT32_MAX));
}

Value *lowerFract(Call &call) {
  const Expr x = call[0], whole = x.apply(Intrinsic::floor);
  call.store(whole, call[1]);
  const Expr belowOne = (x.like(1).asInteger() - 1).as(x.type());
  const Expr part = (x - whole).apply(Intrinsic::minnum, belowOne);
  return (x.is(0) | x.isNot(x)).choose(x, isFinite(x).choose(part, withSignOf(x.like(0), x)));
}

Value *lowerModf(Call &call) {
  const Expr x = call[0], whole = x.apply(Intrinsic::trunc);
  call.store(whole, call[1]);
  return withSignOf(magnitude(x).is(infinity).choose(x.like(0), x - whole), x);
}

Value *lowerFrexp(Call &call) {
  const Expr x = call[0];
  const Expr exponent = (isFinite(x) & x.isNot(0)).choose(mathFunction("ilogb", {x}) + 1, 0);
  call.store(exponent, call[1]);
  return mathFunction("ldexp", {x, -exponent});
}

Value *lowerLogGammaWithSign(Call &call) {
  const Expr x = call[0], whole = x.apply(Intrinsic::floor);
  const Expr negative = isNegative(x) & (x.is(0) | (whole.isNot(x) & isOdd(whole)));
  call.store(negative.resized(32, /*isSigned=*/true) | 1, call[1]);
  return mathFunction("lgamma", {x});
}

Value *lowerRemquo(Call &call) {
  const Expr x = call[0], y = call[1];
  const Expr divisor = magnitude(y).resized(call.getDoubleTy());
  // The quotient's lowest seven bits are asked for.
  const Expr reduced = mathFunction("fmod", {magnitude(x).resized(divisor.type()), divisor * 128});
  const Expr quotient =
      (reduced / divisor - mathFunction("remainder", {reduced, divisor}) / divisor)
          .apply(Intrinsic::roundeven);
  const Expr low =
      saturateReal(quotient, x.type()->getWithNewType(call.getInt32Ty()), /*toSigned=*/true) & 127;
  call.store((isNegative(x) ^ isNegative(y)).choose(-low, low), call[2]);
  return mathFunction("remainder", {x, y});
}

Lowering byMagnitude(bool larger) {
  return [larger](Call &call) -> Value * {
    const Expr x = call[0], y = call[1];
    const Expr first = magnitude(larger ? x : y), second = magnitude(larger ? y : x);
    const Expr tie = x.apply(larger ? Intrinsic::maxnum : Intrinsic::minnum, y);
    return (first > second).choose(x, (second > first).choose(y, tie));
  };
}

Lowering unary(Expr (*function)(const Expr &)) {
  return [function](Call &call) -> Value * { return function(call[0]); };
}

Lowering binary(Expr (*function)(const Expr &, const Expr &)) {
  return [function](Call &call) -> Value * { return function(call[0], call[0].like(call[1])); };
}

Lowering fromLibrary(StringRef name, double scale = 1) {
  return [name, scale](Call &call) -> Value * {
    const Expr result =
        call.size() == 1 ? mathFunction(name, {call[0]}) : mathFunction(name, {call[0], call[1]});
    return scale == 1 ? result : widened(result, [&](const Expr &x) { return x * scale; });
  };
}

} // namespace

void addMath(Builtins &builtins) {
  const auto entry = [&](const Twine &name) -> Lowering & {
    return builtins[("ocl_" + name).str()];
  };
  for (const StringRef name :
       {"acos", "acosh", "asin",      "asinh",  "atan", "atan2", "atanh", "cbrt",
        "cos",  "cosh",  "erf",       "erfc",   "exp",  "exp2",  "exp10", "expm1",
        "fmod", "hypot", "ldexp",     "lgamma", "log",  "log2",  "log10", "log1p",
        "logb", "pow",   "remainder", "sin",    "sinh", "tan",   "tanh",  "tgamma"})
    entry(name) = fromLibrary(name);
  for (const StringRef name : {"acos", "asin", "atan", "atan2"})
    entry(name + "pi") = fromLibrary(name, std::numbers::inv_pi);
  const std::pair<StringRef, Intrinsic::ID> intrinsics[] = {{"ceil", Intrinsic::ceil},
                                                            {"copysign", Intrinsic::copysign},
                                                            {"fabs", Intrinsic::fabs},
                                                            {"floor", Intrinsic::floor},
                                                            {"fma", Intrinsic::fma},
                                                            {"fmax", Intrinsic::maxnum},
                                                            {"fmin", Intrinsic::minnum},
                                                            {"fmax_common", Intrinsic::maxnum},
                                                            {"fmin_common", Intrinsic::minnum},
                                                            {"mad", Intrinsic::fmuladd},
                                                            {"rint", Intrinsic::roundeven},
                                                            {"round", Intrinsic::round},
                                                            {"sqrt", Intrinsic::sqrt},
                                                            {"trunc", Intrinsic::trunc}};
  for (const auto &[name, id] : intrinsics)
    entry(name) = asIntrinsic(id);

  entry("sinpi") = unary([](const Expr &x) { return widened(x, sinPi); });
  entry("cospi") = unary([](const Expr &x) { return widened(x, cosPi); });
  entry("tanpi") = unary([](const Expr &x) {
    return widened(x, [](const Expr &wide) { return sinPi(wide) / cosPi(wide); });
  });
  entry("rsqrt") = unary([](const Expr &x) { return x.like(1) / x.apply(Intrinsic::sqrt); });
  entry("recip") = unary([](const Expr &x) { return x.like(1) / x; });
  entry("divide") = binary([](const Expr &x, const Expr &y) { return x / y; });
  entry("fdim") =
      binary([](const Expr &x, const Expr &y) { return (x <= y).choose(x.like(0), x - y); });
  entry("ilogb") = unary(integerExponent);
  entry("powr") = binary(powerOfPositive);
  entry("pown") = binary(integerPower);
  entry("rootn") = binary(integerRoot);
  entry("nextafter") = binary(nextAfter);
  entry("maxmag") = byMagnitude(true);
  entry("minmag") = byMagnitude(false);
  entry("fract") = lowerFract;
  entry("modf") = lowerModf;
  entry("frexp") = lowerFrexp;
  entry("lgamma_r") = lowerLogGammaWithSign;
  entry("remquo") = lowerRemquo;
  entry("sincos") = [](Call &call) -> Value * {
    call.store(mathFunction("cos", {call[0]}), call[1]);
    return mathFunction("sin", {call[0]});
  };
  entry("nan") = [](Call &call) -> Value * {
    const Expr quiet = call(ConstantFP::getQNaN(call.type())).asInteger();
    return (quiet | (call[0].resized(quiet.type()) << 1 >> 1)).as(call.type());
  };
  for (const StringRef name : {"cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10",
                               "powr", "recip", "rsqrt", "sin", "sqrt", "tan"})
    entry("native_" + name) = entry("half_" + name) = entry(name);

  builtins["FRem"] = fromLibrary("fmod");
  builtins["FMod"] = binary([](const Expr &x, const Expr &y) {
    const Expr rest = mathFunction("fmod", {x, y});
    return (rest.isNot(0) & (isNegative(rest) ^ isNegative(y))).choose(rest + y, rest);
  });
  // The fence only keeps an optimiser from reassociating, which this one never does.
  builtins["ArithmeticFenceINTEL"] = builtins["ArithmeticFenceEXT"] =
      unary([](const Expr &x) { return x; });
}

} // namespace emu
