#include "core/memory_map.h"

#include <atomic>
#include <shared_mutex>

namespace emu {
namespace {

struct MemoryMap {
  std::shared_mutex lock;
  std::map<std::uint64_t, MemoryObject> byPaddedBegin;
  std::uint64_t added = 0;
};

constinit std::atomic<std::uint64_t> epoch = 0;

MemoryMap &memoryMap() {
  static auto *const instance = new MemoryMap;
  return *instance;
}

void cutAt(MemoryMap &map, std::uint64_t address) {
  const auto after = map.byPaddedBegin.lower_bound(address);
  if (after == map.byPaddedBegin.begin())
    return;
  MemoryObject &low = std::prev(after)->second;
  if (low.kind != MemoryKind::Virtual || !low.holds(address))
    return;
  MemoryObject high = low;
  low.paddedSize = low.size = address - low.begin;
  high.paddedBegin = high.begin = address;
  high.paddedSize = high.size -= low.size;
  high.physical += high.isUnmapped() ? 0 : low.size;
  map.byPaddedBegin.emplace(address, std::move(high));
}

} // namespace

const char *describe(MemoryKind kind) {
  static constexpr const char *names[] = {"device USM",      "host USM",       "shared USM",
                                          "global variable", "virtual memory", "physical memory",
                                          "image memory",    "image handle"};
  return names[std::size_t(kind)];
}

std::optional<MemoryObject> findMemoryObject(std::uint64_t address) {
  MemoryMap &map = memoryMap();
  const std::shared_lock guard(map.lock);
  const auto after = map.byPaddedBegin.upper_bound(address);
  if (after == map.byPaddedBegin.begin())
    return std::nullopt;
  const MemoryObject &object = std::prev(after)->second;
  return address - object.paddedBegin < object.paddedSize ? std::optional(object) : std::nullopt;
}

MemoryObject joinPieces(MemoryObject piece, std::uint64_t end,
                        const std::function<bool(const MemoryObject &)> &usable) {
  while (piece.kind == MemoryKind::Virtual && piece.end() < end && usable(piece)) {
    std::optional<MemoryObject> next = findMemoryObject(piece.end());
    if (!next || next->kind != MemoryKind::Virtual)
      break;
    next->id = piece.id;
    next->paddedBegin = next->begin = piece.begin;
    next->paddedSize = next->size += piece.size;
    piece = *std::move(next);
  }
  return piece;
}

std::uint64_t memoryEpoch() { return epoch; }

MemoryObject addMemoryObject(MemoryObject object) {
  MemoryMap &map = memoryMap();
  const std::lock_guard guard(map.lock);
  object.id = ++map.added;
  if (!object.shadows)
    object.shadows = std::make_shared<Shadows>();
  map.byPaddedBegin.emplace(object.paddedBegin, object);
  return object;
}

void markFreed(const MemoryObject &object) {
  const std::lock_guard guard(memoryMap().lock);
  memoryMap().byPaddedBegin.at(object.paddedBegin).freed = true;
  ++epoch;
}

void removeMemoryObject(const MemoryObject &object) {
  const std::lock_guard guard(memoryMap().lock);
  memoryMap().byPaddedBegin.erase(object.paddedBegin);
  ++epoch;
}

void changePieces(std::uint64_t begin, std::uint64_t end,
                  const std::function<void(MemoryObject &)> &change) {
  MemoryMap &map = memoryMap();
  const std::lock_guard guard(map.lock);
  cutAt(map, begin);
  cutAt(map, end);
  for (auto at = map.byPaddedBegin.lower_bound(begin);
       at != map.byPaddedBegin.end() && at->first < end; ++at)
    change(at->second);
  ++epoch;
}

std::vector<MemoryObject> liveMemoryObjects() {
  const std::shared_lock guard(memoryMap().lock);
  std::vector<MemoryObject> live;
  for (const auto &[begin, object] : memoryMap().byPaddedBegin)
    if (!object.freed)
      live.push_back(object);
  return live;
}

} // namespace emu
