#include "core/heap.h"

#include "core/runtime.h"

#include <algorithm>
#include <atomic>
#include <mutex>

namespace emu {
namespace {

/// Enough to catch a stale pointer many allocations later, and little beside a test's own memory.
constexpr std::uint64_t quarantineBytes = 16 << 20;
/// The widest SYCL type is a vector of sixteen doubles.
constexpr std::uint64_t leastAlignment = 128;

std::atomic<std::uint64_t> epoch = 0;

} // namespace

void *Heap::allocate(Block block, std::uint64_t alignment) {
  alignment = std::max(alignment, leastAlignment);
  const std::uint64_t before = checks ? std::max(allocationMargin, alignment) : 0;
  block.paddedSize = before + block.size + (checks ? allocationMargin : 0);
  void *padded = engine.allocate(block.kind, block.paddedSize, alignment);
  if (!padded)
    return nullptr;
  block.paddedBegin = reinterpret_cast<std::uint64_t>(padded);
  block.begin = block.paddedBegin + before;
  block.id = ++allocated;
  const std::lock_guard guard(blocksLock);
  blocks.emplace(block.paddedBegin, block);
  return reinterpret_cast<void *>(block.begin);
}

void Heap::free(std::uint64_t begin, std::uint64_t nextCommand) {
  const std::lock_guard guard(blocksLock);
  Block &block = std::prev(blocks.upper_bound(begin))->second;
  block.freed = true;
  ++epoch;
  quarantine.push_back({block.paddedBegin, nextCommand});
  quarantinedBytes += block.paddedSize;
}

void Heap::reclaim(std::uint64_t oldestPendingCommand) {
  while (quarantinedBytes > (checks ? quarantineBytes : 0) &&
         quarantine.front().nextCommand <= oldestPendingCommand) {
    const std::lock_guard guard(blocksLock);
    const Block block = blocks.extract(quarantine.front().paddedBegin).mapped();
    ++epoch;
    quarantine.pop_front();
    quarantinedBytes -= block.paddedSize;
    engine.release(block.kind, reinterpret_cast<void *>(block.paddedBegin), block.paddedSize);
  }
}

std::optional<Block> Heap::find(std::uint64_t address) const {
  const std::shared_lock guard(blocksLock);
  const auto after = blocks.upper_bound(address);
  if (after == blocks.begin())
    return std::nullopt;
  const Block &block = std::prev(after)->second;
  return address - block.paddedBegin < block.paddedSize ? std::optional(block) : std::nullopt;
}

std::vector<Block> Heap::live() const {
  std::vector<Block> result;
  for (const auto &entry : blocks)
    if (!entry.second.freed)
      result.push_back(entry.second);
  return result;
}

std::optional<Allocation> findAllocation(std::uint64_t address) {
  return runtime().heap.find(address);
}

std::uint64_t allocationEpoch() { return epoch; }

} // namespace emu
