#include "core/heap.h"
#include "core/finding_context.h"

#include <algorithm>

namespace emu {
namespace {

/// Enough to catch a stale pointer many allocations later, and little beside a test's own memory.
constexpr std::uint64_t quarantineBytes = 16 << 20;
/// The widest SYCL type is a vector of sixteen doubles.
constexpr std::uint64_t leastAlignment = 128;

std::uint64_t hostAddressOf(const MemoryObject &object) {
  return object.paddedBegin & ~deviceOnlyBits;
}

/// A block of device USM has pages of its own.
std::uint64_t roomTakenBy(const MemoryObject &object) {
  return std::max<std::uint64_t>(object.paddedSize,
                                 storageOf(object.kind) == MemoryKind::Device ? hostPageBytes : 0);
}

} // namespace

void *Heap::allocate(MemoryObject object, std::uint64_t alignment, std::uint64_t offset) {
  alignment = std::max(alignment, leastAlignment);
  const bool hasMargins = guarded && object.kind != MemoryKind::Physical;
  const std::uint64_t before = offset + (hasMargins ? std::max(allocationMargin, alignment) : 0);
  object.paddedSize = before + object.size + (hasMargins ? allocationMargin : 0);
  void *padded = engine.allocate(storageOf(object.kind), object.paddedSize, alignment);
  if (!padded)
    return nullptr;
  object.paddedBegin = reinterpret_cast<std::uint64_t>(padded);
  object.begin = object.paddedBegin + before;
  hostAddresses.insert(hostAddressOf(object));
  object = addMemoryObject(object);
  noteAllocation(object);
  engine.allocated(object);
  return reinterpret_cast<void *>(object.begin);
}

void Heap::free(const MemoryObject &object, std::uint64_t nextCommand) {
  noteFree(object);
  markFreed(object);
  quarantine.push_back({object, nextCommand});
  quarantinedBytes += roomTakenBy(object);
}

void Heap::reclaim(std::uint64_t oldestPendingCommand) {
  for (; quarantinedBytes > (guarded ? quarantineBytes : 0) &&
         quarantine.front().nextCommand <= oldestPendingCommand;
       quarantine.pop_front()) {
    const MemoryObject &object = quarantine.front().object;
    removeMemoryObject(object);
    hostAddresses.erase(hostAddressOf(object));
    quarantinedBytes -= roomTakenBy(object);
    engine.release(storageOf(object.kind), reinterpret_cast<void *>(object.paddedBegin),
                   object.paddedSize);
  }
}

} // namespace emu
