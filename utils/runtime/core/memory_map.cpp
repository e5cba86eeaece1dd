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

} // namespace

const char *describe(MemoryKind kind) {
  static constexpr const char *names[] = {"device USM",      "host USM",     "shared USM",
                                          "global variable", "image memory", "image handle"};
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

std::uint64_t memoryEpoch() { return epoch; }

MemoryObject addMemoryObject(MemoryObject object) {
  MemoryMap &map = memoryMap();
  const std::lock_guard guard(map.lock);
  object.id = ++map.added;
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

std::vector<MemoryObject> liveMemoryObjects() {
  const std::shared_lock guard(memoryMap().lock);
  std::vector<MemoryObject> live;
  for (const auto &[begin, object] : memoryMap().byPaddedBegin)
    if (!object.freed)
      live.push_back(object);
  return live;
}

} // namespace emu
