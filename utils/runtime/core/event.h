// Events and fences.
#pragma once

#include "core/device.h"

namespace emu {

struct Stream;

/// A flag that commands and the host wait for.
struct Signal {
  bool set = false;
  std::uint64_t timesSet = 0;
  ze_kernel_timestamp_data_t ticks = {};
  Stream *signaller = nullptr; ///< Holds a pending command that will set it.
};

/// What events and fences have in common.
struct Signalled {
  std::shared_ptr<Signal> signal = std::make_shared<Signal>();
};

struct EventPool : ObjectOf<ObjectKind::EventPool, ze_event_pool_handle_t> {
  std::uint32_t capacity = 0;
  bool counterBased = false;
};

struct Event : ObjectOf<ObjectKind::Event, ze_event_handle_t>, Signalled {
  /// A counter-based event is never reset. It stands for the latest command that was submitted to
  /// signal it, so each such command brings a new Signal.
  bool counterBased = false;
};

struct Fence : ObjectOf<ObjectKind::Fence, ze_fence_handle_t>, Signalled {};

} // namespace emu
