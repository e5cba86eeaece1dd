// Holds each access against the object that its pointer came from.
#pragma once

#include <cstdint>

namespace emu::bounds {

/// What one site last learned of an object, so that most accesses need not ask the engine.
struct CachedBounds {
  /// The valid addresses: `count` of them from `first` on, in steps of the site's alignment.
  std::uint64_t first = 0, count = 0;
  /// The pointers that name the object: from `firstRoot` to `rootReach` bytes further.
  std::uint64_t firstRoot = 0, rootReach = 0;
};

} // namespace emu::bounds
