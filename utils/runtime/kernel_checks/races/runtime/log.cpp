#include "kernel_checks/races/runtime/log.h"

#include <mutex>

namespace emu::races {
namespace {

/// Small, since thousands of work-groups may be in flight.
constexpr std::uint64_t firstBlockBytes = 4 << 10;
constexpr std::uint64_t blockBytes = 256 << 10;
constexpr std::size_t maxSpareBlocks = (192 << 20) / blockBytes;

struct SpareBlocks {
  std::mutex mutex;
  std::vector<std::byte *> blocks;
};

SpareBlocks &spare() {
  // Never destroyed: queues may still run while the process exits.
  static auto *const blocks = new SpareBlocks;
  return *blocks;
}

std::byte *newBlock(std::uint64_t size) {
  if (size == blockBytes)
    if (const std::lock_guard lock(spare().mutex); !spare().blocks.empty()) {
      std::byte *block = spare().blocks.back();
      spare().blocks.pop_back();
      return block;
    }
  return new std::byte[size];
}

} // namespace

void Arena::Release::operator()(std::byte *block) const {
  if (size == blockBytes)
    if (const std::lock_guard lock(spare().mutex); spare().blocks.size() < maxSpareBlocks)
      return spare().blocks.push_back(block);
  delete[] block;
}

std::byte *Arena::allocate(std::uint64_t bytes) {
  if (bytes > room) {
    room =
        blocks.empty() && bytes <= firstBlockBytes ? firstBlockBytes : std::max(bytes, blockBytes);
    blocks.emplace_back(newBlock(room), Release{room});
  }
  std::byte *start = blocks.back().get() + (blocks.back().get_deleter().size - room);
  room -= bytes;
  used += bytes;
  return start;
}

void Arena::clear() {
  ++cleared;
  used = 0;
  if (blocks.empty())
    return;
  blocks.erase(blocks.begin(), blocks.end() - 1);
  room = blocks.back().get_deleter().size;
}

} // namespace emu::races
