// Floating-point intrinsics do what the pages of the vISA specification say (RND*, FRC, MIN_MAX,
// FCVT, SRND and so on). Builtins are called directly where no public function compiles to them.
//
// REQUIRES: reference-runtime
// RUN: %{build} -fp-model=precise -o %t.out
// RUN: %{run} %t.out
// RUN: env SYCL_EMU_OPTIMISE=1 %{run} %t.out

#include "Inputs/properties.hpp"

/// The neighbour of `x` that has `digits` binary digits and is a multiple of 2^lowest.
double roundTo(double x, int digits, int lowest, double (*round)(double)) {
  if (!std::isfinite(x) || x == 0)
    return x;
  const int unit = std::max(std::ilogb(x) + 1 - digits, lowest);
  return std::ldexp(round(std::ldexp(x, -unit)), unit);
}

void roundings(suite::Cases &cases) {
  using Rule = LaneWise<float, 8, float>;
  Rule::check(cases, "rndd", [](auto x) { return esimd::rndd<float>(x); }, floorf);
  Rule::check(cases, "rndu", [](auto x) { return esimd::rndu<float>(x); }, ceilf);
  Rule::check(cases, "rnde", [](auto x) { return esimd::rnde<float>(x); }, nearbyintf);
  Rule::check(cases, "rndz", [](auto x) { return esimd::rndz<float>(x); }, truncf);
  Rule::check(
      cases, "frc", [](auto x) { return __esimd_frc<8>(x.data()); },
      [](float x) { return x - floorf(x); });
}

template <typename T> void arithmetic(suite::Cases &cases, const std::string &type) {
  // Which zero is the smaller is left open, and adding 0 hides it.
  LaneWise<T, 8, T, T, T>::check(
      cases, "abs min max " + type,
      [](auto x, auto y, auto z) { return esimd::min(esimd::max(esimd::abs(x), y), z) + T(0); },
      [](double x, double y, double z) { return fmin(fmax(fabs(x), y), z) + 0; });
  LaneWise<T, 3, T>::check(
      cases, "sat " + type, [](auto x) { return esimd::saturate<T>(x); },
      [](double x) { return x > 1   ? 1
                            : x > 0 ? x
                                    : 0; });
}

template <typename T> void ieee(suite::Cases &cases, const std::string &type) {
  LaneWise<T, 8, T, T>::check(
      cases, "ieee " + type, [](auto x, auto y) { return esimd::div_ieee(esimd::sqrt_ieee(x), y); },
      [](T x, T y) { return std::sqrt(x) / y; });
}

template <typename To, typename From> void toInteger(suite::Cases &cases, const char *name) {
  LaneWise<To, 8, From>::check(
      cases, name, [](auto x) { return esimd::saturate<To>(x); },
      [](double x) -> To {
        using Limits = std::numeric_limits<To>;
        if (x >= static_cast<double>(Limits::max()))
          return Limits::max();
        return std::isnan(x) ? 0 : static_cast<To>(std::max<double>(x, Limits::min()));
      });
}

void approximations(suite::Cases &cases) {
  constexpr u64 ulps = 2;
  using Rule = LaneWise<float, 4, float>;
  Rule::check(
      cases, "inv", [](auto x) { return __esimd_inv<float, 4>(x.data()); },
      [](double x) { return 1 / x; }, ulps);
  Rule::check(
      cases, "rsqrt", [](auto x) { return __esimd_rsqrt<float, 4>(x.data()); },
      [](double x) { return 1 / sqrt(x); }, ulps);
  Rule::check(cases, "sqrt", [](auto x) { return __esimd_sqrt<float, 4>(x.data()); }, sqrtf, ulps);
  Rule::check(cases, "log", [](auto x) { return __esimd_log<float, 4>(x.data()); }, log2f, ulps);
  Rule::check(cases, "exp", [](auto x) { return __esimd_exp<float, 4>(x.data()); }, exp2f, ulps);
  Rule::check(cases, "sin", [](auto x) { return __esimd_sin<float, 4>(x.data()); }, sinf, ulps);
  Rule::check(cases, "cos", [](auto x) { return __esimd_cos<float, 4>(x.data()); }, cosf, ulps);
  LaneWise<float, 4, float, float>::check(
      cases, "pow", [](auto x, auto y) { return __esimd_pow<float, 4>(x.data(), y.data()); }, powf,
      ulps);
}

void conversions(suite::Cases &cases) {
  LaneWise<float, 16, float>::check(
      cases, "bf.cvt", [](auto x) { return simd<float, 16>(simd<bfloat16, 16>(x)); },
      [](float x) { return roundTo(x, 8, -133, nearbyint); });
  LaneWise<float, 16, float>::check(
      cases, "tf32.cvt", [](auto x) { return simd<float, 16>(simd<lsc::tfloat32, 16>(x)); },
      [](float x) {
        return std::fpclassify(x) == FP_SUBNORMAL ? x * 0.0 : roundTo(x, 11, -136, nearbyint);
      });
  LaneWise<half, 16, float, u16>::check(
      cases, "srnd", [](auto x, auto random) { return lsc::srnd(x, random); },
      [](float x, u16 random) {
        const float raised = std::isfinite(x) ? fromBits<float>(bitsOf(x) + random % 0x2000) : x;
        return static_cast<float>(roundTo(raised, 11, -24, trunc));
      });
}

void dotProducts(suite::Case &c) {
  constexpr int n = 16;
  suite::Random random(suite::seed());
  const Values<i8> left(trials * n, random), right(trials * n, random);
  const suite::Usm<float> sums(trials * n);
  forEachTrial([x = left.get(), y = right.get(), out = sums.get()](int trial) {
    const int at = trial * n;
    lsc::dp4<float, n>(simd<i8, n>(x + at), simd<i8, n>(y + at)).copy_to(out + at);
  });
  c.each("dp4", sums.get(), sums.size(), [&](std::size_t i) {
    int sum = 0;
    for (std::size_t k = i - i % 4; k < i - i % 4 + 4; ++k)
      sum += left[k] * right[k];
    return sum;
  });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  roundings(cases);
  arithmetic<half>(cases, "half");
  arithmetic<float>(cases, "float");
  arithmetic<double>(cases, "double");
  ieee<float>(cases, "float");
  ieee<double>(cases, "double");
  toInteger<u8, float>(cases, "float to u8");
  toInteger<int, float>(cases, "float to int");
  toInteger<i16, half>(cases, "half to i16");
  toInteger<u64, double>(cases, "double to u64");
  approximations(cases);
  conversions(cases);
  cases.run("dp4", dotProducts);
  return cases.finish();
}
