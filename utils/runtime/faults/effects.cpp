#include "faults/effects.h"

#include "core/lock.h"
#include "core/runtime.h"

namespace emu {
namespace {

/// A step of SplitMix64.
std::uint64_t mixed(std::uint64_t digest, std::uint64_t value) {
  digest += value + 0x9e3779b97f4a7c15;
  digest = (digest ^ (digest >> 30)) * 0xbf58476d1ce4e5b9;
  digest = (digest ^ (digest >> 27)) * 0x94d049bb133111eb;
  return digest ^ (digest >> 31);
}

std::uint64_t changedPart(std::uint64_t before, std::uint64_t after) {
  if (const auto target = findMemoryObject(after))
    return after - target->begin;
  std::uint64_t changed = 0;
  for (std::uint64_t byte = 0xff; byte != 0; byte <<= 8)
    changed |= (before ^ after) & byte ? byte : 0;
  return mixed(changed, after & changed);
}

} // namespace

MemorySnapshot::MemorySnapshot() {
  const std::lock_guard guard(driverLock);
  for (const MemoryObject &object : liveMemoryObjects()) {
    if (object.kind > MemoryKind::Global && object.kind != MemoryKind::Physical &&
        object.kind != MemoryKind::Image)
      continue;
    Contents &contents =
        objects[object.id] = {object.size, std::vector<std::uint64_t>((object.size + 7) / 8)};
    runtime().engine->copy(contents.words.data(), reinterpret_cast<void *>(object.begin),
                           object.size);
  }
}

std::uint64_t MemorySnapshot::digestOfChanges() const {
  std::uint64_t sum = 0;
  for (const MemorySnapshot now; const auto &[id, after] : now.objects) {
    const auto before = objects.find(id);
    for (std::size_t i = 0; before != objects.end() && i < after.words.size(); ++i)
      if (const std::uint64_t old = before->second.words[i]; old != after.words[i])
        sum += mixed(mixed(after.size, i), changedPart(old, after.words[i]));
  }
  return sum;
}

} // namespace emu
