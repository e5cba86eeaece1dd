// Seeded inputs for ESIMD kernels, whose results are then held against scalar models.
#pragma once

#include <suite/esimd.hpp>
#include <suite/random.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

using esimd::simd;
using sycl::half;
using sycl::ext::oneapi::bfloat16;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i64 = std::int64_t;

/// Each property is tried on this many inputs, one ESIMD thread for each.
inline constexpr int trials = 64;

template <typename T> constexpr bool isReal = !std::is_integral_v<T>;

template <typename T> u64 bitsOf(const T &value) {
  u64 bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

template <typename T> T fromBits(u64 bits) {
  T value;
  std::memcpy(static_cast<void *>(&value), &bits, sizeof value);
  return value;
}

/// Values of every magnitude, and often one at an edge.
template <typename T> T anyValue(suite::Random &random) {
  if constexpr (isReal<T>) {
    constexpr double edges[] = {0,     -0.0,  1,      -1,     0.5,     -2.5,     3.5,       255.5,
                                65504, 65520, 0x1p31, 0x1p32, 0x1p-24, HUGE_VAL, -HUGE_VAL, NAN};
    if (random.oneIn(4))
      return static_cast<T>(random.pick(edges));
    const double mantissa = static_cast<double>(static_cast<i64>(random.next())) * 0x1p-63;
    const int range = random.oneIn(4) ? 140 : 10;
    return static_cast<T>(std::ldexp(mantissa, static_cast<int>(random.below(2 * range)) - range));
  } else {
    using Limits = std::numeric_limits<T>;
    constexpr T edges[] = {0, 1, T(-1), Limits::min(), Limits::max(), Limits::max() / 2 + 1};
    if (random.oneIn(4))
      return random.pick(edges);
    const T bits = static_cast<T>(random.next());
    return random.oneIn(2) ? bits : static_cast<T>(bits >> random.below(8 * sizeof(T)));
  }
}

/// Shared USM that starts out as `anyValue`s.
template <typename T> struct Values : suite::Usm<T> {
  Values(std::size_t count, suite::Random &random) : suite::Usm<T>(count) {
    std::generate(this->begin(), this->end(), [&] { return anyValue<T>(random); });
  }
  std::vector<T> copy() const { return {this->begin(), this->end()}; }
};

/// Runs `body(trial)` in each of `trials` threads, each a work-group of its own.
template <typename Body> void forEachTrial(Body body) {
  suite::queue()
      .parallel_for(sycl::nd_range<1>(trials, 1),
                    [=](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
                      // DPC++ takes a lambda that a kernel calls directly for the kernel itself.
                      std::invoke(body, static_cast<int>(item.get_global_id(0)));
                    })
      .wait_and_throw();
}

/// Reals agree if both are NaN, or if their bits are at most `ulps` apart.
template <typename T> bool agree(const T &actual, const T &expected, u64 ulps = 0) {
  if constexpr (isReal<T>)
    if (std::isnan(static_cast<double>(expected)))
      return std::isnan(static_cast<double>(actual));
  const u64 got = bitsOf(actual), wanted = bitsOf(expected);
  return std::max(got, wanted) - std::min(got, wanted) <= ulps;
}

/// The rule that `onDevice`, given vectors of N operands, does to each lane what `model` does.
template <typename Result, int N, typename... Operands> struct LaneWise {
  template <typename OnDevice, typename Model>
  static void check(suite::Cases &cases, const std::string &name, OnDevice onDevice, Model model,
                    u64 ulps = 0) {
    cases.run(name, [&](suite::Case &c) {
      suite::Random random(suite::seed());
      compare(c, onDevice, model, ulps, Values<Operands>(trials * N, random)...);
    });
  }

private:
  template <typename OnDevice, typename Model>
  static void compare(suite::Case &c, OnDevice onDevice, Model model, u64 ulps,
                      const Values<Operands> &...operands) {
    const suite::Usm<Result> results(trials * N);
    launch(onDevice, results.get(), operands.get()...);
    for (int i = 0; i < trials * N; ++i) {
      const auto expected = static_cast<Result>(model(operands[i]...));
      if (agree(results[i], expected, ulps))
        c.check("a result", true);
      else
        c.fail("lane " + std::to_string(i % N) + ", operands" +
               (... + (" " + suite::show(operands[i]))) + ": got " + suite::show(results[i]) +
               ", expected " + suite::show(expected));
    }
  }

  template <typename OnDevice>
  static void launch(OnDevice onDevice, Result *results, const Operands *...operands) {
    forEachTrial([=](int trial) {
      const simd<Result, N> result = onDevice(simd<Operands, N>(operands + trial * N)...);
      result.copy_to(results + trial * N);
    });
  }
};

/// The value of type T that is nearest to `exact`.
template <typename T, typename Wide> T clampTo(Wide exact) {
  return static_cast<T>(
      std::clamp<Wide>(exact, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}
