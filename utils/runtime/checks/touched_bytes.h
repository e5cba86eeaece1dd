// The bytes that one command touched, sorted so that two commands compare in linear time.
#pragma once

#include "core/command.h"

#include <functional>

namespace emu {

class TouchedBytes {
public:
  /// One way in which two commands touched one byte.
  struct Clash {
    std::uint64_t address;
    std::size_t mine, theirs; ///< For accessAt().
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
    std::uint64_t begin, end;
    std::size_t range; ///< An index into `named`, and past its end into the kernel's ranges.
  };

  void sortOnce();

  std::vector<MemoryRange> named;
  std::shared_ptr<Footprint> ofKernel;
  bool sorted = false;
  std::array<std::vector<Interval>, 4> byKind; ///< Each by its beginning.
  std::uint64_t lowest = UINT64_MAX, highest = 0;
};

} // namespace emu
