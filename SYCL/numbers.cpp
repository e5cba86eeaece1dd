// half, bfloat16 and vec convert and compute as their formats and rounding modes say, and the
// integer functions are exact (SYCL 2020, 4.14.2 "Vector types", 4.17.7 "Integer functions" and 5.5
// "Built-in scalar data types"; sycl_ext_oneapi_bfloat16). Each case is a table of worked examples.
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -fno-fast-math -fsycl-device-code-split=per_kernel -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>
#include <suite/vector.hpp>

#include <sycl/builtins.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>

#include <algorithm>
#include <climits>
#include <limits>
#include <numeric>
#include <vector>

using sycl::ext::oneapi::bfloat16;
using Examples = std::vector<std::pair<float, std::int64_t>>;

/// `function(In)` runs on the device, on inputs that the compiler cannot see.
template <typename In, typename Function>
void expect(suite::Case &c, const std::vector<std::pair<In, std::int64_t>> &examples,
            Function function) {
  const suite::Usm<In> in(examples.size());
  const suite::Usm<std::int64_t> out(examples.size());
  std::transform(examples.begin(), examples.end(), in.begin(), [](auto &e) { return e.first; });
  suite::queue()
      .single_task([=, n = in.size(), from = in.get(), to = out.get()] {
        for (std::size_t i = 0; i < n; ++i)
          to[i] = function(from[i]);
      })
      .wait_and_throw();
  for (std::size_t i = 0; i < examples.size(); ++i)
    c.equal("result for " + suite::show(in[i]), out[i], examples[i].second);
}

template <typename T> std::uint16_t bitsOf(T value) { return sycl::bit_cast<std::uint16_t>(value); }

void halves(suite::Case &c) {
  if (!suite::needs(c, sycl::aspect::fp16, "fp16"))
    return;
  // Ties go to the even neighbour, and from 65520 up to infinity.
  expect(c, Examples{{1, 0x3c00}, {-2, 0xc000}, {2049, 0x6800}, {2051, 0x6802}, {65520, 0x7c00}},
         [](float x) { return bitsOf(sycl::half(x)); });
  expect(c, Examples{{3, 4}, {2048, 2048}, {2050, 2052}},
         [](float x) { return int(sycl::half(x) + sycl::half(1)); });
}

void bfloats(suite::Case &c) {
  expect(c, Examples{{1, 0x3f80}, {-3, 0xc040}, {257, 0x4380}, {259, 0x4382}, {257.5, 0x4381}},
         [](float x) { return bitsOf(bfloat16(x)); });
  expect(c, Examples{{3, 9}, {17, 288}, {-19, 360}},
         [](float x) { return int(float(bfloat16(x) * bfloat16(x))); });
}

// The square has more bits than a double.
void doubles(suite::Case &c) {
  if (suite::needs(c, sycl::aspect::fp64, "fp64"))
    expect<double>(c, {{0x1p27 + 1, (1 << 28) + 1}, {-0x1p27, 0}},
                   [](double x) { return std::int64_t(sycl::fma(x, x, -0x1p54)); });
}

// The digits are the results to nearest even, towards zero, up and down, each plus 5.
void roundingModes(suite::Case &c) {
  expect(c, Examples{{2.5, 7787}, {-2.5, 3332}, {1.5, 7676}, {-0.75, 4554}, {3, 8888}},
         [](float x) {
           using sycl::rounding_mode;
           const sycl::float4 v(x);
           return 5555 + 1000 * v.convert<int, rounding_mode::rte>()[0] +
                  100 * v.convert<int, rounding_mode::rtz>()[1] +
                  10 * v.convert<int, rounding_mode::rtp>()[2] +
                  v.convert<int, rounding_mode::rtn>()[3];
         });
}

void longToFloat(suite::Case &c, std::int64_t input, std::int64_t expected) {
  expect<std::int64_t>(c, {{input, expected}, {-input, -expected}}, [](std::int64_t x) {
    const sycl::vec<std::int64_t, 2> v(x);
    return std::int64_t(v.convert<float, sycl::rounding_mode::rtz>()[1]);
  });
}

// With enough work-items for a device to put them in vector lanes.
void madSat(suite::Case &c) {
  const suite::Usm<unsigned> x(64);
  std::iota(x.begin(), x.end(), 0);
  suite::queue()
      .parallel_for(x.size(), [p = x.get(), most = UINT_MAX](
                                  std::size_t i) { p[i] = sycl::mad_sat(p[i], most, 1U); })
      .wait_and_throw();
  c.each("result", x.get(), x.size(), [](std::size_t i) { return i == 0 ? 1 : UINT_MAX; });
}

void vectors(suite::Case &c) {
  expect<int>(c, {{1, 8642}, {3, 13086}}, [](int x) {
    const sycl::int4 v = sycl::int4(0, 1, 2, 3) + x;
    const sycl::int4 reversed = v.swizzle<3, 2, 1, 0>();
    const sycl::int4 digits = reversed * 2 * sycl::int4(1000, 100, 10, 1);
    return digits[0] + digits[1] + digits[2] + digits[3];
  });
}

void integers(suite::Case &c) {
  // The digits are clz, ctz and popcount.
  expect<unsigned>(c, {{0, 323200}, {1, 310001}, {0x00f0, 240404}, {~0U, 32}}, [](unsigned x) {
    return 10000 * sycl::clz(x) + 100 * sycl::ctz(x) + sycl::popcount(x);
  });
  expect<int>(c, {{5, 105}, {INT_MAX - 1, INT_MAX}}, [](int x) { return sycl::add_sat(x, 100); });
  expect<int>(c, {{INT_MAX, INT_MAX - 1}, {-7, 1073741819}},
              [](int x) { return sycl::hadd(x, INT_MAX - 1); });
  expect<std::int64_t>(c, {{1LL << 40, 1 << 16}, {-1, -1}},
                       [](std::int64_t x) { return sycl::mul_hi(x, std::int64_t(1) << 40); });
  expect<std::uint8_t>(c, {{0x81, 0x0c}}, [](auto x) { return sycl::rotate(x, std::uint8_t(11)); });
}

// The top bits of an input choose the function, so that one kernel holds them all.
void integerLimits(suite::Case &c) {
  constexpr std::int64_t most = INT64_MAX, next = 1LL << 40;
  const auto function = [](std::int64_t in) -> std::int64_t {
    const int x = int(in), table[] = {10, 11, 12, 13, 14, 15, 16, 17};
    // clang-format off
    switch (in >> 40) {
    case 0:  return sycl::rotate(unsigned(x), unsigned(x) % 32);
    case 1:  return sycl::rhadd(unsigned(x), UINT_MAX - 1);
    case 2:  return sycl::add_sat(most - 5, std::int64_t(x));
    case 3:  return sycl::sub_sat(x, 100);
    case 4:  return sycl::clamp(x, -3, 7);
    case 5:  return (table + (unsigned(x) >> 30) + 4)[x];
    default: return -1;
    }
    // clang-format on
  };
  const auto of = [&](std::int64_t which, int x) { return which * next + unsigned(x); };
  expect<std::int64_t>(c,
                       {{of(0, 0x40000011), 0x00228000},
                        {of(1, -1), UINT_MAX},
                        {of(1, 2), 1U << 31},
                        {of(2, 4), most - 1},
                        {of(2, 6), most},
                        {of(3, 5), -95},
                        {of(3, INT_MIN + 9), INT_MIN},
                        {of(4, -9), -3},
                        {of(4, 2), 2},
                        {of(4, 9), 7},
                        {of(5, -2), 15},
                        {of(5, 2), 16}},
                       function);
}

// The cases differ only in their upper halves.
void wideSwitch(suite::Case &c) {
  constexpr std::int64_t high = 1LL << 32;
  expect<std::int64_t>(c, {{1, 7}, {high + 1, 31}, {2 * high + 1, 32}, {3 * high + 1, 0}},
                       [](std::int64_t x) -> int {
                         // clang-format off
    switch (x) {
    case 1:            return 7;
    case high + 1:     return sycl::clz(x);
    case 2 * high + 1: return sycl::ctz(x - 1) - 1;
    default:           return 0;
    }
                         // clang-format on
                       });
}

void specialValues(suite::Case &c) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  // The digits say whether round is negative and x is normal; then comes the larger of x and 2.
  expect(c, Examples{{-0.0, 102}, {-0.25, 112}, {0x1p-130, 2}, {nan, 2}, {4, 14}}, [](float x) {
    return 100 * (x <= 0 && sycl::signbit(sycl::round(x))) + 10 * sycl::isnormal(x) +
           int(sycl::fmax(x, 2.0F));
  });
  // Just above halfway between two floats, by less than a double can tell.
  expect<std::uint64_t>(c, {{(1ULL << 63) + (1ULL << 39) + 1, 0x5f000001}, {3, 0x40400000}},
                        [](std::uint64_t x) { return sycl::bit_cast<std::uint32_t>(float(x)); });
}

// A division of doubles is rounded correctly, and keeps denormals. The result is its bits.
void division(suite::Case &c) {
  if (suite::needs(c, sycl::aspect::fp64, "fp64"))
    expect<double>(c, {{49, 0x3ff0000000000000}, {49 * 0x1p-1070, 16}}, [divisor = 49.0](double x) {
      return sycl::bit_cast<std::int64_t>(x / divisor);
    });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("half", halves);
  cases.run("bfloat16", bfloats);
  cases.run("double", doubles);
  cases.run("rounding-modes", roundingModes);
  // Floats of this size are even, so the first input lies halfway between two.
  cases.run("long-to-float", [](suite::Case &c) { longToFloat(c, 19010651, 19010650); });
  cases.run("exact-long-to-float", [](suite::Case &c) { longToFloat(c, 19010650, 19010650); });
  cases.run("mad-sat", madSat);
  cases.run("vectors", vectors);
  cases.run("integers", integers);
  cases.run("integer-limits", integerLimits);
  cases.run("wide-switch", wideSwitch);
  cases.run("special-values", specialValues);
  cases.run("division", division);
  return cases.finish();
}
