// The driver's state.
#pragma once

#include "core/virtual_memory.h"

namespace emu {

struct Runtime {
  explicit Runtime(std::unique_ptr<Engine> engine);

  const std::unique_ptr<Engine> engine;
  Objects objects;
  Heap heap;
  Scheduler scheduler;
  VirtualMemory virtualMemory{*engine, heap, scheduler};
  // By the id of a memory object.
  std::map<std::uint64_t, std::shared_ptr<SharedFile>> files;
  std::unordered_set<std::uint64_t> openedMemory; ///< From IPC handles.

  const std::vector<ze_driver_handle_t> drivers;
};

/// Null until the driver is initialized. Never destroyed.
inline constinit Runtime *runtimeInstance = nullptr;

/// Ends the call if the driver has not been initialized.
Runtime &runtime();

} // namespace emu
