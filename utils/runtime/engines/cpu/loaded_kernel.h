// A compiled kernel in executable memory.
#pragma once

#include "compiler/abi.h"
#include "compiler/protocol.h"

namespace emu {

class LoadedKernel {
public:
  /// Sets `code.unsupported` if the image cannot be loaded.
  explicit LoadedKernel(Message<KernelCode> compiled);
  LoadedKernel(const LoadedKernel &) = delete;
  ~LoadedKernel();

  KernelCode code;
  /// A copy of the sites, for footprints, which may outlast the kernel.
  const std::shared_ptr<const std::vector<Site>> sharedSites =
      std::make_shared<const std::vector<Site>>(code.sites);
  KernelEntry entry = nullptr;

private:
  void *image = nullptr;
  std::size_t imageSize = 0;
};

} // namespace emu
