// Atomic updates from many threads are indivisible: none is lost, and no two see the same old value
// (sycl_ext_intel_esimd, "atomic_update"). A barrier orders those on shared local memory
// ("barrier").
//
// REQUIRES: esimd
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/esimd.hpp>

#include <algorithm>
#include <cstdint>

using esimd::atomic_op;
using esimd::simd;
using Offsets = simd<std::uint32_t, 8>;

constexpr int lanes = 8, groups = 24, groupSize = 16, threads = groups * groupSize;

template <typename Kernel> void launch(Kernel kernel) {
  suite::queue().parallel_for(sycl::nd_range<1>(threads, groupSize), kernel).wait_and_throw();
}

/// Every lane of every thread draws numbers from one counter.
template <typename T> void tickets(suite::Case &c) {
  constexpr int draws = 20, total = threads * draws * lanes;
  // The count passes from the lower half of T into the upper one.
  constexpr T start = (T(1) << 4 * sizeof(T)) - total / 2;
  const suite::Usm<T> counter(1), drawn(total);
  counter[0] = start;
  launch([p = counter.get(), out = drawn.get()](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
    for (int i = 0; i < draws; ++i)
      esimd::atomic_update<atomic_op::inc>(p, Offsets(0))
          .copy_to(out + (item.get_global_id(0) * draws + i) * lanes);
  });
  c.equal("counter", counter[0], start + total);
  std::sort(drawn.begin(), drawn.end());
  c.each("sorted old values", drawn.get(), total, [](T i) { return start + i; });
}

/// Adds 3 to each active lane's element by compare-exchange. Lane 2 is masked, and returns
/// anything.
template <typename T> void retryLoop(suite::Case &c) {
  // Each failure of a lane means that another thread succeeded there.
  constexpr int maxAttempts = threads + 1, masked = 2;
  const suite::Usm<T> sums(lanes);
  const suite::Usm<int> gaveUp(threads);
  std::fill(sums.begin(), sums.end(), 100);
  launch([p = sums.get(), out = gaveUp.get()](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
    const Offsets offsets(0, sizeof(T));
    esimd::simd_mask<lanes> pending = 1;
    pending[masked] = 0;
    simd<T, lanes> expected = 0;
    for (int attempt = 0; attempt < maxAttempts && pending.any(); ++attempt) {
      const simd<T, lanes> next = expected + 3;
      const auto old =
          esimd::atomic_update<atomic_op::cmpxchg>(p, offsets, next, expected, pending);
      pending &= old != expected;
      expected = old;
    }
    out[item.get_global_id(0)] = pending.any();
  });
  c.each("out of attempts", gaveUp.get(), threads, [](int) { return 0; }, "thread");
  c.each(
      "sum", sums.get(), lanes, [](int lane) { return lane == masked ? 100 : 100 + 3 * threads; },
      "lane");
}

/// In each phase all threads add to the group's counters, and then all must read the same totals.
void phases(suite::Case &c) {
  constexpr int count = 6;
  const suite::Usm<std::uint32_t> seen(threads * count * lanes);
  launch([out = seen.get()](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
    esimd::slm_init<4 * lanes>();
    const Offsets offsets(0, 4);
    // The last thread, which a schedule without barriers would run after the others.
    if (item.get_local_id(0) == groupSize - 1)
      esimd::slm_block_store(0, Offsets(1000 * item.get_group(0)));
    for (int phase = 0; phase < count; ++phase) {
      esimd::barrier();
      esimd::slm_atomic_update<atomic_op::add>(offsets, Offsets(1, 1));
      esimd::barrier();
      esimd::slm_atomic_update<atomic_op::load, std::uint32_t>(offsets).copy_to(
          out + (item.get_global_id(0) * count + phase) * lanes);
    }
  });
  c.each("total", seen.get(), seen.size(), [](int i) {
    const int lane = i % lanes, phase = i / lanes % count, group = i / lanes / count / groupSize;
    return 1000 * group + (phase + 1) * groupSize * (lane + 1);
  });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("tickets/uint32", tickets<std::uint32_t>);
  cases.run("tickets/uint64", tickets<std::uint64_t>);
  cases.run("retry-loop/uint32", retryLoop<std::uint32_t>);
  cases.run("retry-loop/uint64", retryLoop<std::uint64_t>);
  cases.run("slm-between-barriers", phases);
  return cases.finish();
}
