// Picks, compiles and runs the right version of each kernel on the CPU.
#pragma once

#include "core/debugger.h"
#include "engines/cpu/execution.h"
#include "engines/cpu/thread_pool.h"

#include <map>
#include <set>

namespace emu {

/// Bundles hold code for this, which runs on any machine.
inline constexpr const char *portableTarget = "x86-64-v2";

/// The quick variant of a kernel, with these checks.
Variant checkedVariant(const char *target, const std::string &fault, const Checks &checks,
                       bool seeded);

/// What the programs of one engine share.
struct CpuMachine {
  const Checks checks;
  ThreadPool pool = {};
  std::mutex mutex = {};
  std::set<Execution *> running = {};
};

class CpuProgram final : public CompiledProgram, public DebuggableProgram {
public:
  CpuProgram(Engine &engine, CpuMachine &machine, const std::vector<ModuleSource> &sources);
  bool run(const Launch &launch) override;
  void showToDebugger(std::size_t kernel, const std::string &fault, bool seeded) override;

private:
  struct Kernel {
    std::mutex mutex;
    std::map<Variant, LoadedKernel> versions;
    /// Time spent in unoptimised code.
    std::atomic<Execution::Clock::rep> spent = 0;
    std::atomic<bool> isHot = false, refusalWasShown = false;
    std::once_flag cacheSearched;
  };

  const LoadedKernel &load(std::size_t kernel, const Variant &variant);
  /// Nothing if the kernel is not to be debugged, or cannot be.
  std::optional<Variant> variantForDebugger(std::size_t kernel, Variant variant);
  bool runWatched(const Launch &launch, LaunchMonitors &monitors);
  bool runLargeSeeded(const Launch &launch, LaunchMonitors &monitors, const Variant &quick);
  /// Returns the first group that is left to run, or nothing after a failure.
  std::optional<std::uint64_t> execute(const Launch &launch, LaunchMonitors &monitors,
                                       const LoadedKernel &kernel, const Execution::Share &share);
  void precompile(const std::string &faults);
  void keepPtx(const std::string &folder) const;

  CpuMachine &machine;
  std::vector<Kernel> states;
};

} // namespace emu
