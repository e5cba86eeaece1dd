// A constant with more members than one SPIR-V instruction holds (65,535 words) is split under
// SPV_INTEL_long_composites, and arrives whole.
//
// REQUIRES: reference-runtime && !level_zero_v2_adapter
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

constexpr int count = 66'000;

constexpr short entry(int i) { return static_cast<short>(i % 1021 - 500); }

constexpr auto table = [] {
  std::array<short, count> all{};
  short *next = all.data();
  for (int i = 0; i < count; ++i)
    *next++ = entry(i);
  return all;
}();

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("every-member", [](suite::Case &c) {
    const suite::Usm<short> copy(count);
    suite::queue()
        .parallel_for(sycl::range<1>(count), [to = copy.get()](sycl::id<1> i) { to[i] = table[i]; })
        .wait_and_throw();
    c.each("table", copy.get(), count, entry);
  });
  return cases.finish();
}
