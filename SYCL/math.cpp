// Each math function stays within its bound in units in the last place (SYCL 2020, 4.17.4 "Math
// functions", which takes the bounds of OpenCL C's full profile). The reference is the host's long
// double.
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -fno-fast-math -fsycl-device-code-split=per_kernel -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>
#include <suite/random.hpp>

#include <sycl/builtins.hpp>

#include <cmath>
#include <limits>

// The name, the bound, and the range of the first argument.
// clang-format off
#define UNARY(X)                                                                                   \
  X(sin, 4, -1e4, 1e4) X(cos, 4, -1e4, 1e4) X(tan, 5, -100, 100) X(asin, 4, -1, 1)                 \
  X(acos, 4, -1, 1) X(atan, 5, -50, 50) X(sinh, 4, -80, 80) X(cosh, 4, -80, 80)                    \
  X(tanh, 5, -10, 10) X(asinh, 4, -50, 50) X(acosh, 4, 1, 50) X(atanh, 5, -0.99, 0.99)             \
  X(exp, 3, -80, 80) X(exp2, 3, -120, 120) X(expm1, 3, -2, 2) X(log, 3, 0.01, 1e4)                 \
  X(log2, 3, 0.01, 1e4) X(log10, 3, 0.01, 1e4) X(log1p, 2, -0.9, 2) X(sqrt, 3, 0, 1e6)             \
  X(cbrt, 2, -1e6, 1e6) X(erf, 16, -4, 4) X(erfc, 16, -4, 8) X(tgamma, 16, 0.1, 30)                \
  X(floor, 0, -99, 99) X(ceil, 0, -99, 99) X(trunc, 0, -99, 99) X(round, 0, -99, 99)               \
  X(rint, 0, -99, 99) X(logb, 0, 0.01, 1e4)
// The second argument lies between 1 and 9, with either sign.
#define BINARY(X)                                                                                  \
  X(pow, 16, 0.1, 50) X(atan2, 6, -9, 9) X(hypot, 4, -9, 9) X(fmod, 0, -1e4, 1e4)                  \
  X(remainder, 0, -1e4, 1e4) X(fmax, 0, -9, 9) X(fmin, 0, -9, 9) X(copysign, 0, -9, 9)
// clang-format on

using Exact = long double;

struct Function {
  const char *name;
  double ulps, low, high;
  Exact (*exact)(Exact, Exact);
};

#define ROW1(f, ...) {#f, __VA_ARGS__, [](Exact x, Exact) { return std::f(x); }},
#define ROW2(f, ...) {#f, __VA_ARGS__, [](Exact x, Exact y) { return std::f(x, y); }},
const Function functions[] = {UNARY(ROW1) BINARY(ROW2)};

/// One kernel holds them all, in the order of `functions`: each kernel costs a compilation.
template <typename T> T onDevice(int which, T x, T y) {
  T result = 0;
#define CALL1(f, ...) result = which-- == 0 ? sycl::f(x) : result;
#define CALL2(f, ...) result = which-- == 0 ? sycl::f(x, y) : result;
  UNARY(CALL1);
  BINARY(CALL2);
  return result;
}

template <typename T> Exact errorInUlps(T actual, Exact exact) {
  const int exponent = std::max(std::ilogb(exact), std::numeric_limits<T>::min_exponent - 1);
  return std::ldexp(std::fabs(actual - exact), std::numeric_limits<T>::digits - 1 - exponent);
}

template <typename T> void check(suite::Case &c, int which) {
  constexpr std::size_t count = 500;
  const Function &function = functions[which];
  const suite::Usm<T> x(count), y(count), results(count);
  suite::Random random(suite::seed() + which);
  const auto between = [&](double low, double high) {
    return low + (high - low) * std::ldexp(double(random.next() >> 11), -53);
  };
  for (std::size_t i = 0; i < count; ++i) {
    x[i] = between(function.low, function.high);
    y[i] = between(1, 9) * (i % 2 ? 1 : -1);
  }
  // Halfway cases tell the ways of rounding apart.
  if (function.low < -2.5)
    x[0] = -2.5, x[1] = 0.5, x[2] = 1.5;
  suite::queue()
      .parallel_for(sycl::nd_range<1>(count, 50),
                    [=, a = x.get(), b = y.get(), out = results.get()](sycl::nd_item<1> item) {
                      const std::size_t i = item.get_global_id(0);
                      out[i] = onDevice(which, a[i], b[i]);
                    })
      .wait_and_throw();
  for (std::size_t i = 0; i < count; ++i) {
    const Exact exact = function.exact(x[i], y[i]);
    c.check("within " + suite::show(function.ulps) + " ulp at " + suite::show(x[i]) + ", " +
                suite::show(y[i]) + ": got " + suite::show(results[i]) + ", expected " +
                suite::show(exact),
            errorInUlps(results[i], exact) <= function.ulps);
  }
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (int i = 0; i < int(std::size(functions)); ++i) {
    const std::string name = functions[i].name;
    cases.run("float/" + name, [&](suite::Case &c) { check<float>(c, i); });
    cases.run("double/" + name, [&](suite::Case &c) {
      if (suite::needs(c, sycl::aspect::fp64, "fp64"))
        check<double>(c, i);
    });
  }
  return cases.finish();
}
