// Runs, with the memory of their records.
#pragma once

#include "kernel_checks/races/runtime/run.h"

namespace emu::races {

/// Hands out memory that is all given back at once. Its blocks serve later launches too, since a
/// page fault costs more than noting the accesses that fill the page.
class Arena {
public:
  std::byte *allocate(std::uint64_t bytes);
  /// Keeps one block.
  void clear();
  /// Changes when it is cleared.
  std::uint64_t generation() const { return cleared; }
  std::uint64_t bytes() const { return used; }

private:
  struct Release {
    std::uint64_t size;
    void operator()(std::byte *block) const;
  };

  std::vector<std::unique_ptr<std::byte[], Release>> blocks;
  std::uint64_t room = 0, used = 0, cleared = 0;
};

struct Log {
  std::vector<Run> runs;
  Arena offsets; ///< For scattered runs.
  Arena values;  ///< For strided runs. A footprint does without it.

  std::uint64_t bytes() const {
    return runs.size() * sizeof(Run) + offsets.bytes() + values.bytes();
  }
  void clear() {
    runs.clear();
    offsets.clear();
    values.clear();
  }
};

} // namespace emu::races
