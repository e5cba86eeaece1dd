// block_load and block_store move a whole run of elements and no more. With a false predicate they
// touch no memory, and a load returns its pass-through values (sycl_ext_intel_esimd, "block_load"
// and "block_store").
//
// REQUIRES: esimd-lsc
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/esimd.hpp>

#include <cstdint>
#include <numeric>

using esimd::simd;

enum Predicate { Absent, True, False };

/// Memory is four blocks: the source, a gap, the target, and what the load returned.
template <typename T, int N, bool Slm> void check(suite::Case &c, Predicate predicate) {
  constexpr std::uint32_t block = N * sizeof(T);
  constexpr T passedThrough = -1, stored = -2;
  const suite::Usm<T> memory(4 * N);
  std::iota(memory.begin(), memory.end(), T(1));
  const auto kernel = [=, p = memory.get()](sycl::nd_item<1>) SYCL_ESIMD_KERNEL {
    const esimd::simd_mask<1> on = predicate == True;
    const std::uint32_t wild = predicate == False ? 0x7ffffff0 : 0;
    const simd<T, N> fallback = passedThrough, values = stored;
    simd<T, N> loaded;
    if constexpr (Slm) {
      esimd::slm_init<4 * block>();
      esimd::slm_block_store(0, simd<T, 4 * N>(p));
      if (predicate == Absent) {
        loaded = esimd::slm_block_load<T, N>(0);
        esimd::slm_block_store(2 * block, values);
      } else {
        loaded = esimd::slm_block_load<T, N>(wild, on, fallback);
        esimd::slm_block_store(2 * block, values, on);
      }
      esimd::slm_block_load<T, 4 * N>(0).copy_to(p);
    } else if (predicate == Absent) {
      loaded = esimd::block_load<T, N>(p);
      esimd::block_store(p + 2 * N, values);
    } else {
      loaded = esimd::block_load<T, N>(p, wild, on, fallback);
      esimd::block_store(p + 2 * N, values, on);
    }
    loaded.copy_to(p + 3 * N);
  };
  suite::queue().parallel_for(sycl::nd_range<1>(1, 1), kernel).wait_and_throw();

  const bool on = predicate != False;
  c.each("memory", memory.get(), 3 * N,
         [&](int i) { return on && i >= 2 * N ? stored : T(i + 1); });
  c.each(
      "loaded", memory.get() + 3 * N, N, [&](int i) { return on ? T(i + 1) : passedThrough; },
      "lane");
}

template <typename T, int N> void run(suite::Cases &cases, const std::string &shape) {
  const char *names[] = {"/no-predicate", "/true", "/false"};
  for (const Predicate p : {Absent, True, False}) {
    cases.run("usm/" + shape + names[p], [&](suite::Case &c) { check<T, N, false>(c, p); });
    cases.run("slm/" + shape + names[p], [&](suite::Case &c) { check<T, N, true>(c, p); });
  }
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  run<std::int8_t, 16>(cases, "int8x16");
  run<std::int32_t, 32>(cases, "int32x32");
  run<std::int64_t, 4>(cases, "int64x4");
  return cases.finish();
}
