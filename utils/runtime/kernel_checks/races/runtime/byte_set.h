// A set of addresses, at one bit each.
#pragma once

#include "kernel_checks/races/runtime/layout.h"

#include <functional>
#include <unordered_map>

namespace emu::races {

class ByteSet {
public:
  /// Each returns how many of the bytes were not in the set.
  std::uint64_t countMissing(const Range &range) { return visit(range, false); }
  std::uint64_t insert(const Range &range) { return visit(range, true); }

  /// In no order. Two of the ranges may be adjacent.
  void forEachRange(const std::function<void(Range)> &visit) const;

private:
  static constexpr std::uint64_t pageWords = 1024;
  using Page = std::array<std::uint64_t, pageWords>;

  std::uint64_t visit(Range range, bool inserts);

  std::unordered_map<std::uint64_t, Page> pages;
  Page *lastPage = nullptr;
  std::uint64_t lastPageNumber = 0;
};

} // namespace emu::races
