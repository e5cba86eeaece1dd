// The math built-ins that are put together from others, at their edges too, within the errors of
// OpenCL C's full profile. The reference is the host's long double.
//
// UNSUPPORTED: emulator && level_zero_v2_adapter
// REQUIRES: reference-runtime
// RUN: %{build} -fno-fast-math -o %t.out
// RUN: %{run} %t.out
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 %t.out
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 SYCL_EMU_X86_LEVEL=3 %t.out
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 SYCL_EMU_X86_LEVEL=2 %t.out

#include "Inputs/mapping.hpp"

#include <cfenv>

using Exact = long double;
constexpr Exact pi = 3.14159265358979323846264338327950288L;

template <typename T> bool isWithin(T got, Exact exact, double ulps) {
  if (std::isnan(exact) || std::isinf(T(exact)) || ulps == 0)
    return std::isnan(exact) ? std::isnan(got) : got == T(exact);
  const int exponent = std::max(std::ilogb(exact), std::numeric_limits<T>::min_exponent - 1);
  return std::ldexp(std::fabs(got - exact), std::numeric_limits<T>::digits - 1 - exponent) <= ulps;
}

Exact sinPi(Exact x) {
  const Exact turns = std::remainder(x, 2);
  return std::sin(pi * (std::fabs(turns) > 0.5 ? std::copysign(1, turns) - turns : turns));
}

Exact rootOf(Exact x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0))
    return NAN;
  return std::copysign(std::pow(std::fabs(x), 1.0L / n), n % 2 ? x : 1);
}

template <typename T> int small(T y) { return y > -20 && y < 20 ? int(y) : 5; }

template <typename Out> auto privately(Out &out) {
  return sycl::address_space_cast<sycl::access::address_space::private_space,
                                  sycl::access::decorated::no>(&out);
}

template <typename To, typename From> To rounded(int mode, From value) {
  const volatile From source = value;
  std::fesetround(mode);
  const volatile To result = source;
  std::fesetround(FE_TONEAREST);
  return result;
}

template <typename To, sycl::rounding_mode Mode, typename From> To converted(From value) {
  return sycl::vec<From, 2>(value).template convert<To, Mode>()[1];
}

template <typename T> void run(suite::Cases &cases, const std::string &type) {
#define CHECK_NEAR(name, ulps, device, host)                                                       \
  cases.run(name "/" + type, [](suite::Case &c) {                                                  \
    const auto onDevice = [](T x, T y) -> T {                                                      \
      [[maybe_unused]] int n = small(y);                                                           \
      return device;                                                                               \
    };                                                                                             \
    forAllPairs<T>(c, onDevice, [](Exact x, Exact y, T got) {                                      \
      [[maybe_unused]] int n = small(y);                                                           \
      return isWithin(got, host, ulps);                                                            \
    });                                                                                            \
  })
  CHECK_NEAR("sinpi", 4, sycl::sinpi(x), sinPi(x));
  CHECK_NEAR("cospi", 4, sycl::cospi(x), sinPi(0.5 - std::fabs(std::remainder(x, 2))));
  CHECK_NEAR("atan2pi", 6, sycl::atan2pi(x, y), std::atan2(x, y) / pi);
  CHECK_NEAR("exp10", 3, sycl::exp10(x), std::pow(10.0L, x));
  CHECK_NEAR("pow", 16, sycl::pow(x, y), std::pow(x, y));
  CHECK_NEAR("pown", 16, sycl::pown(x, n), std::pow(x, Exact(n)));
  CHECK_NEAR("rootn", 16, sycl::rootn(x, n), rootOf(x, n));
  CHECK_NEAR("sinh", 4, sycl::sinh(x * 59.5F), std::sinh(Exact(T(x) * 59.5F)));
  CHECK_NEAR("asinh", 4, sycl::asinh(x), std::asinh(x));
  CHECK_NEAR("fmod", 0, sycl::fmod(x, y), std::fmod(x, y));
  CHECK_NEAR("rsqrt", 2, sycl::rsqrt(x), 1 / std::sqrt(x));
  CHECK_NEAR("fdim", 0, sycl::fdim(x, y), std::fdim(T(x), T(y)));
  CHECK_NEAR("ldexp", 0, sycl::ldexp(x, n), std::ldexp(x, n));
  CHECK_NEAR("nextafter", 0, sycl::nextafter(x, y), std::nextafter(T(x), T(y)));
  CHECK_NEAR("maxmag", 0, sycl::maxmag(x, y),
             std::fabs(x) > std::fabs(y)   ? x
             : std::fabs(y) > std::fabs(x) ? y
                                           : std::fmax(x, y));
  CHECK_NEAR("frexp", 0, sycl::frexp(x, privately(n)), std::frexp(x, &n));
  CHECK_NEAR("modf", 0, sycl::modf(x, privately(y)), std::modf(x, &y));
  CHECK_NEAR("remquo", 0,
             (sycl::remquo(x, y, privately(n)), y != 0 && sycl::isfinite(x + y) ? n % 8 : 0),
             (std::remquo(x, y, &n), y != 0 && std::isfinite(T(x + y)) ? n % 8 : 0));
  CHECK_NEAR("sign", 0, sycl::sign(x), (x > 0) - (x < 0));
  CHECK_NEAR("step", 0, sycl::step(x, y), !(y < x));
  CHECK_NEAR("relations", 0,
             sycl::isnormal(x) + 2 * sycl::signbit(x) + 4 * sycl::islessgreater(x, y) +
                 8 * sycl::isunordered(x, y),
             std::isnormal(T(x)) + 2 * std::signbit(x) + 4 * std::islessgreater(x, y) +
                 8 * std::isunordered(x, y));
  CHECK_NEAR("length", 3.75, sycl::length(sycl::vec<T, 2>(n, sycl::fmin(sycl::fabs(x), T(1e9)))),
             std::hypot(Exact(n), std::fmin(std::fabs(x), 1e9)));
}

template <sycl::rounding_mode Mode> void runConversions(suite::Cases &cases, int mode) {
  const std::string suffix = "/mode-" + std::to_string(int(Mode));
  exactly<int>(
      cases, "double-to-float" + suffix,
      [](int x, int y) { return converted<float, Mode>(x * 0.25 + y); },
      [=](int x, int y) { return rounded<float>(mode, x * 0.25 + y); });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  run<float>(cases, "float");
  run<double>(cases, "double");
  runConversions<sycl::rounding_mode::rte>(cases, FE_TONEAREST);
  runConversions<sycl::rounding_mode::rtz>(cases, FE_TOWARDZERO);
  runConversions<sycl::rounding_mode::rtp>(cases, FE_UPWARD);
  runConversions<sycl::rounding_mode::rtn>(cases, FE_DOWNWARD);
  // DPC++'s vec::convert drops the mode for integers, so this calls the instruction itself.
  exactly<long>(
      cases, "long-to-float/upward",
      []([[maybe_unused]] long x, [[maybe_unused]] long y) -> float {
#ifdef __SYCL_DEVICE_ONLY__
        return __spirv_ConvertSToF_Rfloat_rtp(x ^ y);
#else
        return 0;
#endif
      },
      [](long x, long y) { return rounded<float>(FE_UPWARD, x ^ y); });
  return cases.finish();
}
