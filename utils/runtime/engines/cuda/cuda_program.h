// Loads a program's kernels as PTX, and launches them.
#pragma once

#include "compiler/abi.h"
#include "engines/common/compiled_program.h"
#include "engines/cuda/gpu.h"

#include <map>
#include <mutex>
#include <set>

namespace emu {

/// What the programs of one engine share.
struct CudaMachine {
  Gpu gpu;
  AssertionSlot *assertion = nullptr;
  std::mutex mutex;
  std::multiset<std::string> running;
};

class CudaProgram final : public CompiledProgram {
public:
  CudaProgram(Engine &engine, CudaMachine &machine, const std::vector<ModuleSource> &sources)
      : CompiledProgram(engine, sources), machine(machine) {}
  ~CudaProgram() override;

  bool run(const Launch &launch) override;

private:
  struct Loaded {
    KernelCode code;
    Gpu::Handle module = nullptr, function = nullptr;
  };

  const Loaded &load(const Launch &launch);
  Gpu::Status launchAndWait(const Launch &launch, const Loaded &kernel, const void *rootArrivals);

  CudaMachine &machine;
  std::mutex mutex;
  /// By kernel and fault.
  std::map<std::pair<std::size_t, std::string>, Loaded> loaded;
};

} // namespace emu
