// Seeded test data that is the same with every compiler and standard library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace suite {

/// SplitMix64. <random> would do, but its distributions differ between libraries and it is slow to
/// compile.
class Random {
public:
  explicit Random(std::uint64_t seed) : state(seed) {}

  std::uint64_t next() {
    std::uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::size_t below(std::size_t bound) { return next() % bound; }
  bool oneIn(std::size_t odds) { return below(odds) == 0; }

  template <typename Range> const auto &pick(const Range &range) {
    return range[below(std::size(range))];
  }

private:
  std::uint64_t state;
};

} // namespace suite
