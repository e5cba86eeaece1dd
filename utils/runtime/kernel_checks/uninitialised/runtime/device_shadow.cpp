#include "kernel_checks/uninitialised/runtime/device_shadow.h"

#include "engines/cpu/address.h"
#include "kernel_checks/uninitialised/runtime/origins.h"

#include <algorithm>
#include <cstring>

namespace emu::uninitialised {
namespace {

/// Compiled code gives a tag the alignment of its byte, up to that of the widest vector.
constexpr std::uint64_t tagAlignment = 128;

std::byte *allocateTags(MemoryKind kind, std::uint64_t size) {
  std::byte *tags = kind == MemoryKind::Virtual    ? reservePages(size, hostPageBytes)
                    : kind == MemoryKind::Physical ? allocateAliasablePages(size)
                                                   : allocatePages(size, tagAlignment);
  return tags ? tags : throw std::bad_alloc();
}

} // namespace

DeviceShadow::DeviceShadow(const MemoryObject &object)
    : kind(storageOf(object.kind)), begin(object.begin), size(object.size),
      paddedBegin(object.paddedBegin), paddedSize(object.paddedSize),
      tags(allocateTags(kind, paddedSize)),
      tag(isTaggedAtFirst(object) ? takeDeviceTag(object) : 0), initialisedEnd(begin) {
  if (tag == 0)
    return;
  std::memset(tags, 0, begin - paddedBegin);
  fillTags(begin, size, tag);
  std::memset(tagAt(begin + size), 0, paddedBegin + paddedSize - (begin + size));
}

DeviceShadow::~DeviceShadow() {
  if (tag != 0)
    releaseDeviceTag(tag, begin);
  (kind == MemoryKind::Device ? releasePages : unmapPages)(tags, paddedSize);
}

bool DeviceShadow::isTaggedAtFirst(const MemoryObject &object) {
  return object.kind != MemoryKind::Virtual &&
         (object.kind != MemoryKind::Physical || object.size < leastMappedBytes);
}

void DeviceShadow::fillTags(std::uint64_t address, std::uint64_t bytes, std::uint8_t value) const {
  if (kind == MemoryKind::Device)
    fillPages(tagAt(address), bytes, value);
  else
    std::memset(tagAt(address), value, bytes);
}

void DeviceShadow::follow(const MemoryObject &piece, bool isMapped) {
  if (isMapped)
    aliasPages(tagAt(piece.begin), piece.size, at(piece.physical)->tagAt(piece.physical));
  else
    clearPages(tagAt(piece.begin), piece.size, true);
}

std::shared_ptr<DeviceShadow> DeviceShadow::at(std::uint64_t address) {
  const std::optional<MemoryObject> object =
      isDeviceOnlyAddress(address) ? findMemoryObject(address) : std::nullopt;
  DeviceShadow *shadow = object ? object->shadows->find<DeviceShadow>() : nullptr;
  return shadow ? std::shared_ptr<DeviceShadow>(object->shadows, shadow) : nullptr;
}

std::uint64_t DeviceShadow::offset() const {
  return addressOf(tags) - addressOf(reachable(paddedBegin));
}

std::uint64_t DeviceShadow::clipped(std::uint64_t address, std::uint64_t bytes) const {
  return address - begin < size ? std::min(bytes, begin + size - address) : 0;
}

void DeviceShadow::initialise(std::uint64_t address, std::uint64_t bytes) {
  const std::uint64_t end = address + clipped(address, bytes);
  const std::lock_guard lock(mutex);
  const std::uint64_t first = std::max(address, initialisedEnd);
  if (first >= end)
    return;
  fillTags(first, end - first, 0);
  if (first == initialisedEnd && kind == MemoryKind::Device)
    initialisedEnd = end;
}

void DeviceShadow::copy(std::uint64_t to, DeviceShadow &source, std::uint64_t from,
                        std::uint64_t bytes) {
  bytes = source.clipped(from, clipped(to, bytes));
  std::unique_lock sourceLock(source.mutex);
  const bool isClean = from + bytes <= source.initialisedEnd;
  sourceLock.unlock();
  if (isClean || bytes == 0)
    return initialise(to, bytes);
  const std::lock_guard lock(mutex);
  std::memmove(tagAt(to), source.tagAt(from), bytes);
  initialisedEnd = std::min(initialisedEnd, to);
}

void DeviceShadow::spoil() {
  const std::lock_guard lock(mutex);
  initialisedEnd = begin;
}

bool DeviceShadow::isInitialised(std::uint64_t budget) {
  static constexpr std::byte zeros[4096] = {};
  if (kind != MemoryKind::Device)
    return false;
  const std::lock_guard lock(mutex);
  const std::uint64_t end = initialisedEnd + clipped(initialisedEnd, budget);
  while (initialisedEnd < end) {
    const std::uint64_t step = std::min(sizeof zeros, end - initialisedEnd);
    if (std::memcmp(tagAt(initialisedEnd), zeros, step) != 0)
      break;
    initialisedEnd += step;
  }
  return initialisedEnd == begin + size;
}

} // namespace emu::uninitialised
