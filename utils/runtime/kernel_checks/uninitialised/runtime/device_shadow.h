// The tags of one allocation of device USM or physical memory, or of all virtual memory. The tags
// of a mapping are those of its physical memory, mapped in the same way.
#pragma once

#include "core/memory_map.h"
#include "engines/cpu/pages.h"

namespace emu::uninitialised {

class DeviceShadow {
public:
  /// False for virtual memory, which has no bytes of its own, and for large physical memory, all
  /// of which would have to be touched.
  static bool isTaggedAtFirst(const MemoryObject &object);

  /// Throws std::bad_alloc.
  explicit DeviceShadow(const MemoryObject &object);
  DeviceShadow(const DeviceShadow &) = delete;
  ~DeviceShadow();

  /// Null unless the address lies in or beside live device memory. The result keeps the shadow
  /// alive.
  static std::shared_ptr<DeviceShadow> at(std::uint64_t address);

  std::uint64_t firstAddress() const { return paddedBegin; }
  bool isBeside(std::uint64_t address) const { return address - paddedBegin < paddedSize; }
  /// From an address that the host could use to its tag.
  std::uint64_t offset() const;

  void initialise(std::uint64_t address, std::uint64_t bytes);
  void initialiseAll() { initialise(begin, size); }
  void copy(std::uint64_t to, DeviceShadow &source, std::uint64_t from, std::uint64_t bytes);
  /// Follows Engine::map and Engine::unmap.
  void follow(const MemoryObject &piece, bool isMapped);
  /// A kernel may have stored uninitialised bytes anywhere in it.
  void spoil();
  /// True if every byte is known to be initialised, after a look at `budget` more of them at most.
  bool isInitialised(std::uint64_t budget);

private:
  std::byte *tagAt(std::uint64_t address) const { return tags + (address - paddedBegin); }
  /// The part of a range that lies in the object, as its length.
  std::uint64_t clipped(std::uint64_t address, std::uint64_t bytes) const;
  void fillTags(std::uint64_t address, std::uint64_t bytes, std::uint8_t value) const;

  const MemoryKind kind;
  const std::uint64_t begin, size, paddedBegin, paddedSize;
  std::byte *const tags;
  const std::uint8_t tag;
  std::mutex mutex;
  std::uint64_t initialisedEnd; ///< No byte before this has a tag. Only USM moves it.
};

} // namespace emu::uninitialised
