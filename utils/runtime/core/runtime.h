// The driver's state.
#pragma once

#include "core/heap.h"
#include "core/scheduler.h"

namespace emu {

struct Runtime {
  explicit Runtime(std::unique_ptr<Engine> engine);

  const std::unique_ptr<Engine> engine;
  Objects objects;
  Heap heap;
  Scheduler scheduler;
  const std::vector<ze_driver_handle_t> drivers;
};

/// Null until the driver is initialized. Never destroyed.
inline constinit Runtime *runtimeInstance = nullptr;

/// Ends the call if the driver has not been initialized.
Runtime &runtime();

} // namespace emu
