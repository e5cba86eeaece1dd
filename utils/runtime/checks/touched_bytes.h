// The bytes that one command touched, sorted so that two commands compare in linear time.
#pragma once

#include "core/command.h"
#include "core/page_table.h"

#include <functional>

namespace emu {

class TouchedBytes {
public:
  /// One way in which two commands touched one byte.
  struct Clash {
    // For accessAt(). The addresses differ if they are aliases.
    std::size_t mine, theirs;
    std::uint64_t myAddress, theirAddress;
  };

  /// The ranges that the command names, and whatever its kernel, if any, is known to have touched.
  TouchedBytes(std::vector<MemoryRange> named, std::shared_ptr<Footprint> ofKernel)
      : named(std::move(named)), ofKernel(std::move(ofKernel)) {}

  /// Calls `found` for pairs of ranges that share a byte, where `matter(my kind, their kind)`,
  /// until it returns false. If there is such a pair, at least one is found.
  void forEachClash(TouchedBytes &other, bool (*matter)(AccessKind, AccessKind),
                    const std::function<bool(const Clash &)> &found);

  FindingAccess accessAt(std::size_t range, std::uint64_t address) const;

  /// What keeping it costs.
  std::uint64_t bytes() const { return ofKernel ? ofKernel->bytes() : 0; }

  bool synchronizes() const { return ofKernel && ofKernel->synchronizes(); }

private:
  struct Interval {
    std::uint64_t begin, end; ///< Physical addresses, for virtual memory.
    std::uint64_t shift;      ///< From the address that the command used.
    std::size_t range;        ///< An index into `named`, and past its end into the kernel's ranges.
  };

  void sortOnce();

  std::vector<MemoryRange> named;
  std::shared_ptr<Footprint> ofKernel;
  std::shared_ptr<const PageTable> pageTable = PageTable::current();
  bool sorted = false;
  std::array<std::vector<Interval>, 4> byKind; ///< Each by its beginning.
  std::uint64_t lowest = UINT64_MAX, highest = 0;
};

} // namespace emu
