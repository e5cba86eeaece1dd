// USM: allocation through the engine, and the quarantine of freed memory.
#pragma once

#include "core/engine.h"
#include "core/host_page.h"

#include <deque>
#include <unordered_set>

namespace emu {

/// Needs the driver's lock.
class Heap {
public:
  /// A `guarded` heap leaves margins around its blocks, and holds freed ones back.
  Heap(Engine &engine, bool guarded) : engine(engine), guarded(guarded) {}

  /// Places the object, whose kind, size and owners are given, `offset` bytes after a multiple of
  /// the alignment. Null when memory has run out.
  void *allocate(MemoryObject object, std::uint64_t alignment, std::uint64_t offset);

  /// `nextCommand` is the number that the next submitted command will get.
  void free(const MemoryObject &object, std::uint64_t nextCommand);

  /// Gives freed memory back to the engine once no command from before its free is pending, and
  /// the quarantine has no room for it.
  void reclaim(std::uint64_t oldestPendingCommand);

private:
  struct Freed {
    MemoryObject object;
    std::uint64_t nextCommand;
  };

  Engine &engine;
  const bool guarded;
  std::deque<Freed> quarantine;
  std::uint64_t quarantinedBytes = 0;
  /// LeakSanitizer does not know a device-only address for a pointer, so each block's is kept here.
  std::unordered_set<std::uint64_t> hostAddresses;
};

} // namespace emu
