// The driver's state.
#pragma once

#include "core/virtual_memory.h"

namespace emu {

struct Runtime {
  explicit Runtime(std::unique_ptr<Engine> engine);

  bool isImported(const MemoryObject &object) const;

  const std::unique_ptr<Engine> engine;
  Objects objects;
  Heap heap;
  Scheduler scheduler;
  VirtualMemory virtualMemory{*engine, heap, scheduler};
  /// By the id of device USM: the file behind it if it was exported, and null if it was imported.
  std::map<std::uint64_t, std::shared_ptr<SharedFile>> sharedMemory;
  const std::vector<ze_driver_handle_t> drivers;
};

/// Null until the driver is initialized. Never destroyed.
inline constinit Runtime *runtimeInstance = nullptr;

/// Ends the call if the driver has not been initialized.
Runtime &runtime();

} // namespace emu
