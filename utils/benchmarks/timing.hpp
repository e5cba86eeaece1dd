// Times kernels for `sycl-suite bench`. Each prints a line: its name, its size, and seconds.
#pragma once

#include <suite/device.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>

namespace bench {

/// One kernel at one size.
class Run {
public:
  Run(const char *name, const char *size, std::size_t items)
      : items(items), name(name), size(size) {}

  /// Prints the shortest of many launches. The first, which may compile the kernel, is left out.
  template <typename Launch> void time(Launch launch, const char *side = "device") const {
    using Clock = std::chrono::steady_clock;
    constexpr auto budget = std::chrono::milliseconds(300);
    constexpr int fewestLaunches = 2;
    const auto once = [&] {
      const Clock::time_point start = Clock::now();
      launch();
      suite::queue().wait_and_throw();
      return Clock::now() - start;
    };
    once();
    Clock::duration best = Clock::duration::max(), total{};
    for (int launches = 0; launches < fewestLaunches || total < budget; ++launches) {
      const Clock::duration taken = once();
      best = std::min(best, taken);
      // A launch that recompiles its kernel must not use up the budget.
      total += std::min<Clock::duration>(taken, 2 * best);
    }
    std::printf("%s %s %s %.9f\n", name, size, side, std::chrono::duration<double>(best).count());
    std::fflush(stdout);
  }

  /// Ends the program if a sample of the results is wrong: the time of a wrong kernel means
  /// nothing.
  template <typename T, typename Expected>
  void check(const suite::Usm<T> &results, Expected expected) const {
    const std::size_t stride = results.size() / 97 + 1;
    for (std::size_t i = 0; i < results.size(); i += stride) {
      const double got = results[i], wanted = expected(i);
      if (std::abs(got - wanted) <= 1e-3 * std::abs(wanted) + 1e-3)
        continue;
      std::fprintf(stderr, "%s %s: element %zu is %g, not %g\n", name, size, i, got, wanted);
      std::exit(1);
    }
  }

  /// A power of four, so that it has a whole square root.
  const std::size_t items;

private:
  const char *name, *size;
};

/// An array whose element `i` is `value(i)`.
template <typename T> struct Array : suite::Usm<T> {
  template <typename Value> Array(std::size_t count, Value value) : suite::Usm<T>(count) {
    for (std::size_t i = 0; i < count; ++i)
      (*this)[i] = static_cast<T>(value(i));
  }
  explicit Array(std::size_t count) : Array(count, [](std::size_t) { return 0; }) {}
};

/// Runs `element(i)` for each index on the device, and checks it against the same on the host.
template <typename T, typename Element> void map(const Run &run, Element element) {
  const Array<T> results(run.items);
  run.time([&, out = results.get()] {
    suite::queue().parallel_for(run.items, [=](sycl::id<1> i) { out[i] = element(i); });
  });
  run.check(results, element);
}

/// Numbers without a pattern that a cache or a branch predictor could learn.
inline std::uint32_t scattered(std::size_t i) { return (i * 0x9e3779b97f4a7c15) >> 40; }
inline std::uint32_t digit(std::size_t i) { return scattered(i) % 10; }

struct Kernel {
  const char *name;
  void (*run)(const Run &);
  std::size_t largeItems;
};

/// Runs the kernels that the command line names, or all of them.
inline int runAll(int argc, char **argv, std::initializer_list<Kernel> kernels) {
  constexpr std::size_t smallItems = 1 << 12;
  for (const Kernel &kernel : kernels) {
    if (argc > 1 && std::count(argv + 1, argv + argc, std::string(kernel.name)) == 0)
      continue;
    kernel.run({kernel.name, "small", smallItems});
    kernel.run({kernel.name, "large", kernel.largeItems});
  }
  return 0;
}

} // namespace bench
