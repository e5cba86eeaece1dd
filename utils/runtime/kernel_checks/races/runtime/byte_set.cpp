#include "kernel_checks/races/runtime/byte_set.h"

namespace emu::races {

std::uint64_t ByteSet::visit(Range range, bool inserts) {
  std::uint64_t missing = 0;
  while (range.size() > 0) {
    const std::uint64_t index = range.begin / 64, first = range.begin % 64;
    if (!lastPage || lastPageNumber != index / pageWords)
      lastPage = &pages[lastPageNumber = index / pageWords];
    std::uint64_t &word = (*lastPage)[index % pageWords];
    const std::uint64_t count = std::min(range.size(), 64 - first);
    if (const std::uint64_t absent = ~std::uint64_t{0} >> (64 - count) << first & ~word) {
      missing += std::popcount(absent);
      word |= inserts ? absent : 0;
    }
    range.begin += count;
  }
  return missing;
}

void ByteSet::forEachRange(const std::function<void(Range)> &visit) const {
  Range open;
  for (const auto &[number, page] : pages)
    for (std::uint64_t index = 0; index < pageWords; ++index)
      for (std::uint64_t word = page[index]; word != 0;) {
        const int first = std::countr_zero(word);
        const std::uint64_t begin = (number * pageWords + index) * 64 + first;
        if (begin != open.end) {
          if (open.size() > 0)
            visit(open);
          open.begin = begin;
        }
        open.end = begin + std::countr_one(word >> first);
        // The carry runs through the lowest stretch of ones.
        word &= word + (std::uint64_t{1} << first);
      }
  if (open.size() > 0)
    visit(open);
}

} // namespace emu::races
