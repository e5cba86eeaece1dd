// USM: allocation through the engine, and the quarantine of freed memory.
#pragma once

#include "core/allocations.h"
#include "core/engine.h"

#include <level_zero/ze_api.h>

#include <deque>
#include <map>
#include <shared_mutex>

namespace emu {

struct Block : Allocation {
  bool holds(std::uint64_t address) const { return address - begin < size; }

  ze_context_handle_t context = nullptr;
  ze_device_handle_t device = nullptr;
  std::uint64_t id = 0;
  std::uint64_t paddedBegin = 0, paddedSize = 0; ///< What the engine gave.
};

/// Needs the driver's lock, except for find().
class Heap {
public:
  Heap(Engine &engine, bool checks) : engine(engine), checks(checks) {}

  /// Completes `block`, whose kind and size are given. Null when memory has run out.
  void *allocate(Block block, std::uint64_t alignment);

  /// `nextCommand` is the number that the next submitted command will get.
  void free(std::uint64_t begin, std::uint64_t nextCommand);

  /// Gives freed memory back to the engine once no command from before its free is pending, and
  /// the quarantine has no room for it.
  void reclaim(std::uint64_t oldestPendingCommand);

  /// The live or quarantined block that holds the address, margins included.
  std::optional<Block> find(std::uint64_t address) const;

  std::vector<Block> live() const;

private:
  struct Freed {
    std::uint64_t paddedBegin, nextCommand;
  };

  Engine &engine;
  const bool checks;
  mutable std::shared_mutex blocksLock;
  std::map<std::uint64_t, Block> blocks; ///< By padded begin.
  std::deque<Freed> quarantine;
  std::uint64_t quarantinedBytes = 0;
  std::uint64_t allocated = 0;
};

} // namespace emu
