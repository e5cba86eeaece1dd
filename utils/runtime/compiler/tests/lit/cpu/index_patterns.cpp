// Vectorised code loads neighbouring lanes' elements as one block when it can. These indices only
// look as if it could: they wrap, clamp or repeat inside a sub-group.
//
// UNSUPPORTED: emulator && level_zero_v2_adapter
// RUN: %{build} -O2 -o %t.out
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 %t.out
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 SYCL_EMU_X86_LEVEL=3 %t.out
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 SYCL_EMU_X86_LEVEL=2 %t.out

#include <suite/device.hpp>

#include <algorithm>
#include <numeric>

constexpr int items = 320, tableSize = 1024;

template <typename T = int, typename Index> auto gathers(Index index) {
  return [index](suite::Case &c) {
    const suite::Usm<T> table(tableSize), out(items);
    std::iota(table.begin(), table.end(), T(7));
    for (const int n : {1, 5, 16, 37, 64, 250}) {
      suite::queue()
          .parallel_for(sycl::nd_range<1>(items, 64),
                        [=, in = table.get(), to = out.get()](sycl::nd_item<1> item) {
                          const int i = item.get_global_id(0);
                          to[i] = in[index(i, n)];
                        })
          .wait_and_throw();
      c.each("n = " + std::to_string(n), out.get(), items,
             [&](int i) { return table[index(i, n)]; });
    }
  };
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("shifted", gathers([](int i, int n) { return i + n; }));
  cases.run("reversed", gathers([](int i, int n) { return items + n - i; }));
  cases.run("remainder", gathers([](int i, int n) { return (i + 3) % n; }));
  cases.run("signed-remainder", gathers([](int i, int n) { return (i - 100) % n + 300; }));
  cases.run("quotient", gathers([](int i, int n) { return i / n; }));
  cases.run("row-and-column", gathers([](int i, int n) { return i / n * 2 + i % n; }));
  cases.run("mask", gathers([](int i, int n) { return (i + 1) & (n - 1); }));
  cases.run("set-bits", gathers([](int i, int n) { return (i + 2) | n; }));
  cases.run("flipped-bits", gathers([](int i, int n) { return i ^ n; }));
  cases.run("private-array", gathers([](int i, int n) {
              short sorted[24] = {};
              for (int k = 1; k < std::min(n, 24); ++k) {
                int at = k;
                for (; at > 0 && sorted[at - 1] > i * k % 101; --at)
                  sorted[at] = sorted[at - 1];
                sorted[at] = i * k % 101;
              }
              return sorted[i % 24] + sorted[n % 24];
            }));
  cases.run("shift", gathers([](int i, int n) { return (i + n) >> 5; }));
  cases.run("byte", gathers([](int i, int n) { return static_cast<unsigned char>(i + n); }));
  cases.run("signed-byte", gathers([](int i, int n) { return std::int8_t(i + n) + 128; }));
  cases.run("clamp", gathers([](int i, int n) { return std::clamp(i - 5, 0, n); }));
  cases.run("unsigned-clamp",
            gathers([](int i, int n) { return std::max(unsigned(i - 1), unsigned(n)) % 512; }));
  cases.run("overflow", gathers([](int i, int n) {
              return std::uint64_t(unsigned(i) - unsigned(n)) % (tableSize - 1);
            }));
  cases.run("bytes", gathers<std::uint8_t>([](int i, int n) { return i < n ? 2 * i : i; }));
  cases.run("every-third", gathers([](int i, int n) { return 3 * i + n % 7; }));
  cases.run("every-third-byte", gathers<std::uint8_t>([](int i, int n) { return 3 * i + n % 7; }));
  cases.run("gaps-are-kept", [](suite::Case &c) {
    const suite::Usm<int> out(3 * items);
    std::fill(out.begin(), out.end(), -1);
    suite::queue()
        .parallel_for(sycl::nd_range<1>(items, 64),
                      [to = out.get()](sycl::nd_item<1> item) {
                        if (const std::size_t i = item.get_global_id(0); i % 5 != 0)
                          to[3 * i + 2] = int(i);
                      })
        .wait_and_throw();
    c.each("element", out.get(), out.size(),
           [](int i) { return i % 3 == 2 && i / 3 % 5 != 0 ? i / 3 : -1; });
  });
  cases.run("longs", gathers<long>([](int i, int n) { return (i + n) % 100; }));
  return cases.finish();
}
