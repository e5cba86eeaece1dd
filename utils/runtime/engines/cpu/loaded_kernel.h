// A compiled kernel in executable memory.
#pragma once

#include "compiler/abi.h"
#include "compiler/protocol.h"
#include "engines/cpu/jit_interface.h"

namespace emu {

class LoadedKernel {
public:
  /// Sets `code.unsupported` if the image cannot be loaded.
  explicit LoadedKernel(Message<KernelCode> compiled);
  LoadedKernel(const LoadedKernel &) = delete;
  ~LoadedKernel();

  bool isDebuggable() const { return debuggerEntry.has_value(); }

  KernelCode code;
  /// A copy of the sites, for footprints, which may outlast the kernel.
  const std::shared_ptr<const std::vector<Site>> sharedSites =
      std::make_shared<const std::vector<Site>>(code.sites);
  /// They differ if the threads run on stacks of their own.
  KernelEntry entry = nullptr, compiledEntry = nullptr;
  DebuggerStop lateStops = nullptr;

private:
  void *image = nullptr;
  std::size_t imageSize = 0;
  std::optional<DebuggerEntry> debuggerEntry;
};

} // namespace emu
