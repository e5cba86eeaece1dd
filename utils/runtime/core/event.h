// Events and fences.
#pragma once

#include "core/command_clock.h"
#include "core/device.h"
#include "core/shared_file.h"

#include <atomic>
#include <unordered_set>

namespace emu {

struct Task;

/// A flag that commands and the host wait for.
struct Signal {
  bool set = false;
  std::uint64_t timesSet = 0;
  ze_kernel_timestamp_data_t ticks = {};
  Task *signaller = nullptr; ///< A pending task that will set it.
  CommandClock clock = {};   ///< What whoever has waited for it is ordered after.
  /// For an event that other processes see: its state in their common memory, which `set` follows.
  std::shared_ptr<std::atomic<bool>> shared = {};
};

/// What events and fences have in common.
struct Signalled {
  std::shared_ptr<Signal> signal = std::make_shared<Signal>();
};

/// What an event takes from its pool, or from its own descriptor if it has no pool.
struct EventTraits {
  /// A counter-based event is never reset. It stands for the latest command that was submitted to
  /// signal it, so each such command brings a new Signal.
  bool counterBased = false;
  bool timestamps = false;
  bool hostVisible = false;
};

struct EventPool : ObjectOf<ObjectKind::EventPool, ze_event_pool_handle_t> {
  EventTraits traits;
  std::uint32_t capacity = 0;
  std::unordered_set<std::uint32_t> takenIndices;
  std::vector<const Device *> devices; ///< Empty for all.
  std::shared_ptr<SharedFile> states;  ///< A flag for each index, if other processes may open it.
  bool opened = false;                 ///< From an IPC handle.
};

struct Event : ObjectOf<ObjectKind::Event, ze_event_handle_t>, Signalled, EventTraits {
  /// Null if it was created from a context.
  EventPool *pool() const { return dynamic_cast<EventPool *>(owner.get()); }

  std::uint32_t index = 0;
};

struct Fence : ObjectOf<ObjectKind::Fence, ze_fence_handle_t>, Signalled {};

} // namespace emu
