// Members and functions of simd give what their comments say (sycl/ext/intel/esimd: alt_ui.hpp,
// math.hpp, memory.hpp and detail/simd_obj_impl.hpp), also for temporaries, masks and bfloat16.
//
// REQUIRES: esimd-pvc, full
// That release lacks some of these functions.
// UNSUPPORTED: dpcpp-2024.2
// RUN: %{build} -O2 -ffp-model=precise -o %t.out
// RUN: %{run} %t.out

#include <suite/esimd.hpp>

#include <array>
#include <cmath>
#include <cstdint>

using esimd::simd;
using sycl::ext::oneapi::bfloat16;

constexpr int lanes = 8;
template <typename T> using Row = simd<T, lanes>;
template <typename T> using Numbers = std::array<T, lanes>;

/// `Function::of` gets the numbers in a simd object, and `expected` gets a lane.
template <typename Function, typename T, typename Expected>
void check(suite::Cases &cases, const char *name, const Numbers<T> &numbers, Expected expected) {
  cases.run(name, [&](suite::Case &c) {
    const suite::Usm<T> values(lanes);
    std::copy(numbers.begin(), numbers.end(), values.begin());
    suite::queue()
        .single_task([p = values.get()]()
                         SYCL_ESIMD_KERNEL { Row<T>(Function::of(Row<T>(p))).copy_to(p); })
        .wait_and_throw();
    c.each("result", values.get(), lanes, expected, "lane");
  });
}

struct SelectOfTemporary {
  static auto of(Row<int> x) { return (x + 0).select<4, 1>(4).replicate<2>(); }
};
struct BroadcastOfWhole {
  static auto of(Row<int> x) { return x.select<lanes, 0>(3).read(); }
};
struct MergeOfMasks {
  static auto of(Row<int> x) {
    const auto merged = esimd::merge(x > 0, x < 0, esimd::simd_mask<lanes>(0));
    return esimd::merge(Row<int>(1), Row<int>(0), merged);
  }
};
struct NegatedView {
  static auto of(Row<float> x) {
    Row<bfloat16> narrow = x;
    return -narrow.select<lanes, 1>(0);
  }
};
struct SingleLane {
  static auto of(Row<float> x) {
    return static_cast<float>(simd<bfloat16, 1>(x.replicate_w<1, 1>(1)));
  }
};
struct SaturatingShift {
  static auto of(Row<int> x) { return esimd::shl<int>(x, 1, esimd::saturation_on); }
};
struct UnsignedAbs {
  static auto of(Row<std::uint32_t> x) { return esimd::abs(x); }
};
struct Atan2 {
  /// In eighths of a turn.
  static auto of(Row<float> x) {
    return esimd::rnde<float>(lsc::atan2(x * 1e-7F, Row<float>(esimd::abs(x) * 1e-7F)) *
                              1.2732395F);
  }
};

void store2d(suite::Case &c) {
  constexpr int width = 32, count = 16;
  constexpr unsigned lastByte = width * sizeof(bfloat16) - 1;
  const suite::Usm<bfloat16> surface(width);
  std::fill(surface.begin(), surface.end(), -1);
  suite::queue()
      .single_task([p = surface.get()]() SYCL_ESIMD_KERNEL {
        const simd<bfloat16, count> values = simd<float, count>(1, 1);
        esimd::store_2d<bfloat16, count>(p, lastByte, 0, lastByte, 0, 0, values);
      })
      .wait_and_throw();
  c.each("element", surface.get(), width, [](int i) { return i < count ? i + 1 : -1; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const Numbers<int> ints = {1, -2, 3, -4, 5, -6, 7, -8};
  const Numbers<float> reals = {1, -2, 3, -4, 5, -6, 7, -8};
  const Numbers<std::uint32_t> large = {1, 0x80000001, 0xffffffff, 4, 5, 6, 7, 8};
  check<SelectOfTemporary>(cases, "select-of-temporary", ints,
                           [&](int i) { return ints[4 + i % 4]; });
  check<BroadcastOfWhole>(cases, "broadcast-of-whole", ints, [&](int) { return ints[3]; });
  check<MergeOfMasks>(cases, "merge-of-masks", ints, [&](int i) { return ints[i] < 0; });
  check<NegatedView>(cases, "negated-bfloat16-view", reals, [&](int i) { return -reals[i]; });
  check<SingleLane>(cases, "bfloat16-lane-to-float", reals, [&](int) { return reals[1]; });
  check<SaturatingShift>(cases, "saturating-shift", ints, [&](int i) { return 2 * ints[i]; });
  check<UnsignedAbs>(cases, "unsigned-abs", large, [&](int i) { return large[i]; });
  check<Atan2>(cases, "atan2-near-zero", reals, [&](int i) { return std::copysign(1, reals[i]); });
  cases.run("store-2d-of-bfloat16", store2d);
  return cases.finish();
}
