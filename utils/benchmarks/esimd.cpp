// ESIMD kernels, each beside the same loop in host C++ on one thread.
#include <suite/esimd.hpp>

#include "timing.hpp"

namespace {

using bench::Array;
using bench::digit;
using bench::Run;
using std::size_t;
using suite::queue;

constexpr int lanes = 16;

void blocks(const Run &run) {
  const Array<float> first(run.items, digit), second(run.items, bench::scattered);
  const Array<float> onDevice(run.items), onHost(run.items);
  const float *a = first.get(), *b = second.get();
  run.time([&, out = onDevice.get()] {
    queue().parallel_for(run.items / lanes, [=](sycl::id<1> thread) SYCL_ESIMD_KERNEL {
      const size_t i = thread * lanes;
      const esimd::simd<float, lanes> x(a + i), y(b + i), sum = x + y * 3.0F;
      sum.copy_to(out + i);
    });
  });
  const auto loop = [&] {
    for (size_t i = 0; i < run.items; ++i)
      onHost[i] = a[i] + b[i] * 3;
  };
  run.time(loop, "host");
  run.check(onDevice, [&](size_t i) { return onHost[i]; });
}

/// Counts the odd digits, in one of many tables.
void maskedAtomics(const Run &run) {
  constexpr size_t tables = 64, bins = 16;
  const Array<unsigned> digits(run.items, digit), onDevice(tables * bins), onHost(tables * bins);
  const unsigned *in = digits.get();
  run.time([&, counts = onDevice.get()] {
    std::fill(onDevice.begin(), onDevice.end(), 0);
    queue().parallel_for(run.items / lanes, [=](sycl::id<1> thread) SYCL_ESIMD_KERNEL {
      const esimd::simd<unsigned, lanes> values(in + thread * lanes);
      const esimd::simd<unsigned, lanes> offsets = values * unsigned{sizeof(unsigned)};
      esimd::atomic_update<esimd::atomic_op::inc>(counts + thread % tables * bins, offsets,
                                                  (values & 1) == 1);
    });
  });
  const auto loop = [&] {
    std::fill(onHost.begin(), onHost.end(), 0);
    for (size_t i = 0; i < run.items; ++i)
      if (in[i] & 1)
        __atomic_fetch_add(&onHost[i / lanes % tables * bins + in[i]], 1, __ATOMIC_RELAXED);
  };
  run.time(loop, "host");
  run.check(onDevice, [&](size_t i) { return onHost[i]; });
}

} // namespace

int main(int argc, char **argv) {
  return bench::runAll(
      argc, argv, {{"esimd-blocks", blocks, 1 << 22}, {"esimd-atomics", maskedAtomics, 1 << 20}});
}
