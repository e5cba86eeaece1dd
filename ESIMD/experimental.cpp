// Threads that run at the same time have different hardware thread ids, and the experimental fmod
// agrees with the C library's where the quotient is exact in a float (the comments of
// sycl/ext/intel/experimental/esimd/memory.hpp and math.hpp). The latter needs a fused
// multiply-add.
//
// REQUIRES: esimd
// RUN: %{build} -O2 -ffp-contract=fast -o %t.out
// RUN: %{run} %t.out

#include <suite/esimd.hpp>

#include <cmath>
#include <set>

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("hardware-thread-id", [](suite::Case &c) {
    constexpr int threads = 8;
    const suite::Usm<int> ids(threads);
    suite::queue()
        .parallel_for(sycl::nd_range<1>(threads, threads),
                      [out = ids.get()](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
                        out[item.get_global_id(0)] = lsc::get_hw_thread_id();
                        esimd::barrier();
                      })
        .wait_and_throw();
    c.equal("different ids", std::set<int>(ids.begin(), ids.end()).size(), threads);
  });
  cases.run("fmod", [](suite::Case &c) {
    // Each product of the divisor and the quotient has more bits than a float.
    constexpr float dividends[] = {67043952, 50000004, -33554436, 99999992};
    constexpr float divisor = 509;
    const suite::Usm<float> values(std::size(dividends));
    std::copy(std::begin(dividends), std::end(dividends), values.begin());
    suite::queue()
        .single_task([p = values.get()]() SYCL_ESIMD_KERNEL {
          using Row = esimd::simd<float, 4>;
          lsc::fmod(Row(p), Row(divisor)).copy_to(p);
        })
        .wait_and_throw();
    c.each(
        "fmod", values.get(), values.size(),
        [&](int i) { return std::fmod(dividends[i], divisor); }, "lane");
  });
  return cases.finish();
}
