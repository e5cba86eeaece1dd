#include "engines/cpu/cpu_program.h"
#include "core/short_names.h"
#include "engines/cpu/debugged_memory.h"

#include <cstdio>
#include <cstdlib>

namespace emu {
namespace {

/// A kernel starts on code that is quick to compile. Once it has run for about as long as
/// optimising it takes, or at once if the launch is this large, it gets optimised code.
constexpr Execution::Clock::duration quickBudget = std::chrono::milliseconds(10);
constexpr Execution::Clock::duration budgetPerSite = std::chrono::microseconds(500);
constexpr std::uint64_t largeLaunchItems = 1 << 20;
/// A seed gives both versions the same schedule, but only if a launch keeps to one of them.
constexpr std::uint64_t largeSeededItems = 1 << 14;
/// Of a large seeded launch, about this many work-items are interleaved one by one.
constexpr std::uint64_t finelySeededItems = 512, finelySeededGroups = 2;
/// In a smaller group, most lanes of a vector would be idle.
constexpr std::uint64_t leastWidenedItems = 4;

/// SYCL_EMU_X86_LEVEL holds the code back to what an older processor would get.
const char *hostTarget() {
  const int level = __builtin_cpu_supports("x86-64-v4")   ? 4
                    : __builtin_cpu_supports("x86-64-v3") ? 3
                                                          : 2;
  const char *wanted = std::getenv("SYCL_EMU_X86_LEVEL");
  constexpr std::array targets{portableTarget, "x86-64-v3", "x86-64-v4"};
  return targets[(wanted ? std::clamp(std::atoi(wanted), 2, level) : level) - 2];
}

Variant optimisedFor(const Launch &launch, const KernelInfo &kernel, Variant variant) {
  variant.optimised = true;
  if (const std::uint64_t items = volume(launch.groupSize);
      !variant.seeded && items >= leastWidenedItems) {
    variant.widened = true;
    variant.rowSubGroups =
        launch.groupSize[0] % kernel.subGroupSize == 0 || launch.groupSize[0] == items;
    variant.fullSubGroups = items % kernel.subGroupSize == 0;
  }
  for (const KernelCheck *check : kernelChecks())
    if (variant.has(check->id) && check->specialise)
      check->specialise(variant, launch);
  return variant;
}

/// Monitors need that of the versions that share a launch. Unrolling ESIMD's lanes can spoil it.
bool numberAccessesAlike(const KernelCode &a, const KernelCode &b) {
  const auto accessesOf = [](const KernelCode &code) {
    std::vector<std::tuple<std::size_t, SiteKind, std::uint64_t, bool>> accesses;
    for (std::size_t i = 0; i < code.sites.size(); ++i)
      if (const Site &site = code.sites[i]; site.kind <= SiteKind::AtomicWrite)
        accesses.emplace_back(i, site.kind, site.bytes, site.updates);
    return accesses;
  };
  return accessesOf(a) == accessesOf(b);
}

} // namespace

Variant checkedVariant(const char *target, const std::string &fault, const Checks &checks,
                       bool seeded) {
  Variant variant{.target = target, .fault = fault, .checks = checks.any(), .seeded = seeded};
  for (const KernelCheck *check : kernelChecks())
    variant.checkIds |= unsigned{checks.*check->family} << static_cast<unsigned>(check->id);
  return variant;
}

CpuProgram::CpuProgram(Engine &engine, CpuMachine &machine,
                       const std::vector<ModuleSource> &sources)
    : CompiledProgram(engine, sources), machine(machine), states(kernels().size()) {
  if (const char *faults = std::getenv("SYCL_EMU_PRECOMPILE"))
    precompile(faults);
  if (const char *folder = std::getenv("SYCL_EMU_KEEP_PTX"))
    keepPtx(folder);
}

const LoadedKernel &CpuProgram::load(std::size_t kernel, const Variant &variant) {
  Kernel &state = states[kernel];
  const std::lock_guard lock(state.mutex);
  auto found = state.versions.find(variant);
  if (found == state.versions.end())
    found = state.versions.try_emplace(variant, compile(kernel, variant)).first;
  return found->second;
}

std::optional<Variant> CpuProgram::variantForDebugger(std::size_t kernel, Variant variant) {
  if (!debugsKernels() || !kernels()[kernel].hasDebugInfo)
    return std::nullopt;
  variant.debuggable = true;
  const std::string &refusal = load(kernel, variant).code.unsupported;
  if (refusal.empty())
    return variant;
  if (!states[kernel].refusalWasShown.exchange(true))
    std::fprintf(stderr, "sycl-emu: the debugger cannot see the kernel %s: %s\n",
                 shortKernelName(kernels()[kernel].name).c_str(), refusal.c_str());
  return std::nullopt;
}

void CpuProgram::showToDebugger(std::size_t kernel, const std::string &fault, bool seeded) {
  variantForDebugger(kernel, checkedVariant(hostTarget(), fault, machine.checks, seeded));
}

bool CpuProgram::run(const Launch &launch) {
  const DeviceMemoryAccess access;
  LaunchMonitors monitors;
  const bool succeeded = runWatched(launch, monitors);
  for (const std::unique_ptr<LaunchMonitor> &monitor : monitors)
    if (monitor)
      monitor->finish();
  return succeeded;
}

bool CpuProgram::runWatched(const Launch &launch, LaunchMonitors &monitors) {
  const std::uint64_t groups = volume(launch.groupCount);
  if (groups == 0)
    return true;
  static const bool portable =
      std::getenv("SYCL_EMU_PORTABLE") || std::getenv("SYCL_EMU_PRECOMPILE");
  static const char *const target = portable ? portableTarget : hostTarget();
  const Variant quick =
      checkedVariant(target, launch.fault, machine.checks, launch.seed.has_value());
  const Variant optimised = optimisedFor(launch, kernels()[launch.kernel], quick);
  const auto runRest = [&](const Variant &variant, std::uint64_t firstGroup) {
    return execute(launch, monitors, load(launch.kernel, variant), {.first = firstGroup})
        .has_value();
  };
  if (const std::optional<Variant> debuggable = variantForDebugger(launch.kernel, quick))
    return runRest(*debuggable, 0);
  if (portable)
    return runRest(quick, 0);
  static const bool eager = std::getenv("SYCL_EMU_OPTIMISE");
  const std::uint64_t items = groups * volume(launch.groupSize);
  if (launch.seed && items >= largeSeededItems)
    return runLargeSeeded(launch, monitors, quick);
  if (eager || items >= largeLaunchItems)
    return runRest(optimised, 0);

  Kernel &state = states[launch.kernel];
  std::call_once(state.cacheSearched, [&] { state.isHot = isCached(launch.kernel, optimised); });
  if (state.isHot)
    return runRest(optimised, 0);
  const LoadedKernel &kernel = load(launch.kernel, quick);
  const Execution::Clock::duration left = quickBudget +
                                          budgetPerSite * std::ssize(kernel.code.sites) -
                                          Execution::Clock::duration(state.spent);
  const auto start = Execution::Clock::now();
  const std::optional<std::uint64_t> next =
      execute(launch, monitors, kernel,
              {.deadline = launch.seed ? std::nullopt : std::optional(start + left)});
  const Execution::Clock::duration taken = Execution::Clock::now() - start;
  state.spent += taken.count();
  if (taken >= left)
    state.isHot = true;
  if (!next || *next == groups)
    return next.has_value();
  const bool canSwitch = numberAccessesAlike(kernel.code, load(launch.kernel, optimised).code);
  return runRest(canSwitch ? optimised : quick, *next);
}

bool CpuProgram::runLargeSeeded(const Launch &launch, LaunchMonitors &monitors,
                                const Variant &quick) {
  const auto loadOptimised = [&](bool seeded) -> const LoadedKernel & {
    Variant variant = quick;
    variant.seeded = seeded;
    return load(launch.kernel, optimisedFor(launch, kernels()[launch.kernel], variant));
  };
  const LoadedKernel &fine = load(launch.kernel, quick);
  // Groups that wait for one another have to be in flight together.
  if (fine.code.polls || fine.code.esimd ||
      !numberAccessesAlike(fine.code, loadOptimised(false).code))
    return execute(launch, monitors, loadOptimised(true), {}).has_value();
  const std::uint64_t first =
      std::max(finelySeededGroups, finelySeededItems / volume(launch.groupSize));
  return execute(launch, monitors, fine, {.end = first}) &&
         execute(launch, monitors, loadOptimised(false), {.first = first, .isCoarse = true});
}

std::optional<std::uint64_t> CpuProgram::execute(const Launch &launch, LaunchMonitors &monitors,
                                                 const LoadedKernel &kernel,
                                                 const Execution::Share &share) {
  if (!isRunnable(launch.kernel, kernel.code))
    return std::nullopt;
  Grid grid(*this, kernel, launch, machine.checks.any(), monitors);
  for (const KernelCheck *check : kernelChecks()) {
    std::unique_ptr<LaunchMonitor> &monitor = monitors[static_cast<std::size_t>(check->id)];
    if (!monitor && machine.checks.*check->family)
      monitor = check->watch(grid);
  }
  Execution execution(grid, share);
  std::unique_lock lock(machine.mutex);
  machine.running.insert(&execution);
  lock.unlock();
  const bool isSerial = launch.seed || kernel.isDebuggable();
  machine.pool.share(isSerial ? 1 : volume(launch.groupCount) - share.first,
                     [&execution, command = runningCommand] {
                       runningCommand = command;
                       execution.work();
                     });
  execution.retire();
  lock.lock();
  machine.running.erase(&execution);
  return grid.failed || !usedRootBarrierRightly(launch, grid.rootArrivals)
             ? std::nullopt
             : std::optional(execution.nextGroup());
}

} // namespace emu
