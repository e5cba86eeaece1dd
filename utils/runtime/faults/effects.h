// What a launch did to memory, as a number that two runs of a program can compare.
#pragma once

#include "core/engine.h"

namespace emu {

/// Copies all USM and the modules' variables. Use it without the driver's lock.
class MemorySnapshot {
public:
  MemorySnapshot();

  /// A digest of the bytes that differ by now, of where they lie in their objects and of those
  /// objects' sizes. A pointer counts as its offset, since addresses differ from run to run.
  std::uint64_t digestOfChanges() const;

private:
  struct Contents {
    std::uint64_t size;
    std::vector<std::uint64_t> words;
  };
  std::map<std::uint64_t, Contents> objects; ///< By id.
};

} // namespace emu
