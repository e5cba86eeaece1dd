// What Level Zero's handles stand for. A handle is a number that is never used twice, so a stale
// one is always recognised.
#pragma once

#include "core/source_frame.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace emu {

enum class ObjectKind : std::uint8_t {
  Driver,
  Device,
  Context,
  CommandQueue,
  CommandList,
  EventPool,
  Event,
  Fence,
  Module,
  BuildLog,
  Image,
  Sampler,
  PhysicalMemory,
  Kernel,
};
inline constexpr std::size_t objectKindCount = std::size_t(ObjectKind::Kernel) + 1;

const char *describe(ObjectKind kind);
/// Such as "event 12", or its number if it does not look like a handle.
std::string describeHandle(std::uint64_t id);

struct Object {
  virtual ~Object() = default;
  ObjectKind kind() const;
  /// Such as "event 12".
  std::string name() const;

  std::uint64_t id = 0;
  std::shared_ptr<Object> owner; ///< What it was created from, and must not outlive.
  std::size_t children = 0;      ///< Live objects whose owner this is.
  std::size_t pendingUses = 0;   ///< Submitted commands that need it and have not finished.
  bool destroyed = false;
  HostStack created;
};

/// An object of one kind, known to programs by a `HandleType`.
template <ObjectKind Kind, typename HandleType> struct ObjectOf : Object {
  static constexpr ObjectKind staticKind = Kind;
  using Handle = HandleType;
  Handle handle() const { return reinterpret_cast<Handle>(id); }
};

class Objects {
public:
  template <typename T, typename... Arguments>
  std::shared_ptr<T> create(std::shared_ptr<Object> owner, Arguments &&...arguments) {
    auto object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    add(object, T::staticKind, std::move(owner));
    return object;
  }

  /// Refuses the call unless the handle is that of a live T.
  template <typename T> std::shared_ptr<T> get(typename T::Handle handle) const {
    return std::static_pointer_cast<T>(find(handle, T::staticKind));
  }

  void destroy(Object &object);

  /// Oldest first within each kind.
  std::vector<std::shared_ptr<Object>> live() const;

private:
  void add(std::shared_ptr<Object> object, ObjectKind kind, std::shared_ptr<Object> owner);
  const std::shared_ptr<Object> &find(const void *handle, ObjectKind kind) const;

  std::unordered_map<std::uint64_t, std::shared_ptr<Object>> byId;
  std::array<std::uint64_t, objectKindCount> created = {};

  struct Destroyed {
    std::uint64_t id;
    HostStack created, destroyed;
  };
  std::deque<Destroyed> latelyDestroyed;
};

} // namespace emu
