// The one map of the memory that kernels and commands may name, by address.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <typeindex>
#include <vector>

namespace emu {

enum class MemoryKind : std::uint8_t {
  // The three kinds of USM.
  Device,
  Host,
  Shared,
  Global,      ///< A module's variable.
  Virtual,     ///< Pages of a reservation that are all mapped alike, or not at all.
  Physical,    ///< What such pages are mapped to. The program never learns its address.
  Image,       ///< An image's texels.
  ImageHandle, ///< Its descriptor.
};

constexpr bool isOfImage(MemoryKind kind) {
  return kind == MemoryKind::Image || kind == MemoryKind::ImageHandle;
}
/// What an engine is asked for.
constexpr MemoryKind storageOf(MemoryKind kind) {
  return isOfImage(kind) ? MemoryKind::Device : kind;
}

enum class AccessKind : std::uint8_t { Read, Write, AtomicRead, AtomicWrite };

constexpr bool writes(AccessKind kind) {
  return kind == AccessKind::Write || kind == AccessKind::AtomicWrite;
}
constexpr bool isAtomic(AccessKind kind) {
  return kind == AccessKind::AtomicRead || kind == AccessKind::AtomicWrite;
}

/// Such as "device USM".
const char *describe(MemoryKind kind);

/// What the checks remember about an object's bytes. It lasts until the object leaves the map.
class Shadows {
public:
  /// The object's one T, made from the arguments on first use. Takes a lock, so keep the result.
  template <typename T, typename... Arguments> T &get(Arguments &&...arguments) {
    const std::lock_guard guard(lock);
    std::shared_ptr<void> &shadow = byType[typeid(T)];
    if (!shadow)
      shadow = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    return *static_cast<T *>(shadow.get());
  }

  /// Null until get() has made it.
  template <typename T> T *find() {
    const std::lock_guard guard(lock);
    return static_cast<T *>(byType[typeid(T)].get());
  }

private:
  std::mutex lock;
  std::map<std::type_index, std::shared_ptr<void>> byType;
};

struct Device;

struct MemoryObject {
  bool holds(std::uint64_t address, std::uint64_t bytes = 1) const {
    return address - begin <= size && bytes <= size - (address - begin);
  }

  std::uint64_t end() const { return begin + size; }
  bool isUnmapped() const { return kind == MemoryKind::Virtual && physical == 0; }

  std::uint64_t begin = 0; ///< The address that the program holds.
  std::uint64_t size = 0;  ///< Exactly what the program asked for.
  MemoryKind kind = MemoryKind::Device;
  bool freed = false;             ///< Freed memory is held back from reuse for a while.
  std::uint64_t id = 0;           ///< Never used twice, unlike an address.
  std::uint64_t context = 0;      ///< The id of the only context that may use it.
  const Device *device = nullptr; ///< Where it lives; null for the host.
  bool readOnly = false;          ///< For devices.
  bool accessible = true;         ///< Only virtual memory may not be.
  std::uint64_t physical = 0;     ///< The address that virtual memory is mapped to, if any.
  /// With its margins: unused bytes on each side, so that a pointer just outside still names it.
  std::uint64_t paddedBegin = 0, paddedSize = 0;
  std::shared_ptr<Shadows> shadows = {};
};

/// Under checks the CPU engine puts device memory in the kernel's half of the address space.
inline constexpr std::uint64_t deviceOnlyBits = 0xffff8000'00000000;
/// Or here, for a debugger. It is set before the first such address is given out.
struct DebuggedDeviceMemory {
  std::uint64_t begin = 0, size = 0;
};
inline constinit DebuggedDeviceMemory debuggedDeviceMemory;

inline bool isDeviceOnlyAddress(std::uint64_t address) {
  return (address & deviceOnlyBits) == deviceOnlyBits ||
         address - debuggedDeviceMemory.begin < debuggedDeviceMemory.size;
}

/// The least margin of USM, under checks.
inline constexpr std::uint64_t allocationMargin = 256;

// These are thread-safe.

/// The live or recently freed object that holds `address`, margins included.
std::optional<MemoryObject> findMemoryObject(std::uint64_t address);

/// A range may run on through adjacent pieces of virtual memory. Joins them to `piece`, up to the
/// one that holds `end - 1` or is not `usable`. The result has the properties of that last one.
MemoryObject joinPieces(MemoryObject piece, std::uint64_t end,
                        const std::function<bool(const MemoryObject &)> &usable);

/// Changes whenever an object is freed, changed or removed, which ends the life of cached look-ups.
std::uint64_t memoryEpoch();

/// Gives the object its id, and shadows if it has none, and returns it so.
MemoryObject addMemoryObject(MemoryObject object);
void markFreed(const MemoryObject &object);
void removeMemoryObject(const MemoryObject &object);
/// Cuts virtual memory at both ends of the range, and calls `change` for each piece in between.
void changePieces(std::uint64_t begin, std::uint64_t end,
                  const std::function<void(MemoryObject &)> &change);
std::vector<MemoryObject> liveMemoryObjects();

} // namespace emu
