// Where virtual memory lies in physical memory, so that the checks of races see through aliases.
#pragma once

#include "core/memory_map.h"

#include <algorithm>

namespace emu {

/// The mappings of one moment. It never changes.
class PageTable {
public:
  /// Null while nothing is mapped. Thread-safe, as is the next.
  static std::shared_ptr<const PageTable> current();
  static void mappingsChanged();

  explicit PageTable(const std::vector<MemoryObject> &objects);

  /// The mappings that share a page with another, or null if there is none.
  const std::shared_ptr<const PageTable> &aliases() const { return onlyAliases; }

  bool mapsAnyOf(std::uint64_t begin, std::uint64_t end) const {
    const auto first = firstEndingAfter(begin);
    return first != mappings.end() && first->begin < end;
  }

  /// Calls `visit(begin, end, shift)` for each part of the range. The shift leads to its physical
  /// address, and is zero for what is not mapped.
  template <typename Visit>
  void forEachPart(std::uint64_t begin, std::uint64_t end, Visit visit) const {
    for (auto mapping = firstEndingAfter(begin); begin < end;) {
      const std::uint64_t next = mapping == mappings.end() ? end : mapping->begin;
      const bool mapped = next <= begin;
      const std::uint64_t stop = std::min(end, mapped ? mapping->end : next);
      visit(begin, stop, mapped ? mapping->shift : 0);
      mapping += mapped;
      begin = stop;
    }
  }

private:
  struct Mapping {
    std::uint64_t begin, end, shift;
  };

  PageTable() = default;

  std::vector<Mapping>::const_iterator firstEndingAfter(std::uint64_t address) const {
    return std::ranges::upper_bound(mappings, address, {}, &Mapping::end);
  }

  std::vector<Mapping> mappings; ///< By address.
  std::shared_ptr<const PageTable> onlyAliases;
};

} // namespace emu
