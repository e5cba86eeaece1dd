// The driver's state.
#pragma once

#include "checks/lifetime.h"
#include "core/heap.h"
#include "core/scheduler.h"

namespace emu {

struct Runtime {
  Runtime();

  const std::unique_ptr<Engine> engine;
  Objects objects;
  Heap heap;
  Scheduler scheduler;
  const std::vector<ze_driver_handle_t> drivers;
};

/// Made on first use, and never destroyed. Throws std::runtime_error if the engine cannot start.
Runtime &runtime();

/// The live object behind a handle. Refuses the call if there is none.
template <typename T> std::shared_ptr<T> get(typename T::Handle handle) {
  auto object = runtime().objects.get<T>(handle);
  checkOwnerAlive(*object);
  return object;
}

/// The kernel fault that every launch is to carry, if any.
inline constinit std::string_view plantedKernelFault;

} // namespace emu
