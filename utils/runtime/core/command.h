// A command: what it does, which memory it names, and what it is ordered after.
#pragma once

#include "core/event.h"
#include "core/module.h"

#include <variant>

namespace emu {

/// Bytes that a command names: one row, or a box of rows within pitched memory.
struct MemoryRange {
  std::uint64_t rowAt(std::uint64_t y, std::uint64_t z) const {
    return begin + z * slicePitch + y * pitch;
  }
  /// From its first byte to its last.
  std::uint64_t span() const {
    return width == 0 || height == 0 ? 0 : rowAt(height - 1, depth - 1) + width - begin;
  }
  /// Calls `visit(y, z)`.
  template <typename Visit> void forEachRow(Visit visit) const {
    for (std::uint32_t z = 0; z < depth && width > 0; ++z)
      for (std::uint32_t y = 0; y < height; ++y)
        visit(y, z);
  }

  const char *what; ///< Such as "the source of a copy".
  AccessKind kind;
  std::uint64_t begin, width;
  std::uint32_t height = 1, depth = 1;
  std::uint64_t pitch = 0, slicePitch = 0;
  std::uint64_t context = 0; ///< The id of the context that it must belong to, if not the list's.
  std::uint64_t object = 0;  ///< The id of the object that held it when it was appended, if any.
};

inline MemoryRange rangeAt(const char *what, AccessKind kind, const void *begin,
                           std::uint64_t size) {
  return {what, kind, reinterpret_cast<std::uint64_t>(begin), size};
}

/// What commands do. Those that write memory write their first range.
namespace work {

/// From the second range.
struct Copy {};
struct Fill {
  Bytes pattern;
};
struct WriteTimestamp {};
struct CopyTimestamps {
  std::shared_ptr<Event> of;
};
/// A range, if it has one, holds the group count.
struct RunKernel {
  std::shared_ptr<Kernel> kernel;
  Launch launch;
};
struct CallHost {
  void (*function)(void *);
  void *argument;
};

} // namespace work

struct Command {
  bool onlyOrders() const { return work.index() == 0; }
  /// Null unless it is a launch.
  std::shared_ptr<Kernel> kernel() const {
    const auto *launch = std::get_if<work::RunKernel>(&work);
    return launch ? launch->kernel : nullptr;
  }

  const char *what = "";
  std::variant<std::monostate, work::Copy, work::Fill, work::WriteTimestamp, work::CopyTimestamps,
               work::RunKernel, work::CallHost>
      work = {};
  std::vector<MemoryRange> ranges = {};
  // Otherwise the commands of a list only start in order, and may end in any.
  bool afterEarlier = false; ///< It starts when the list's earlier commands have ended.
  bool beforeLater = false;  ///< The list's later commands start when it has ended.
  std::vector<std::shared_ptr<Event>> waits = {};
  std::shared_ptr<Event> signals = {};
  std::shared_ptr<Event> resets = {};
  HostStack submitted = {};
};

} // namespace emu
