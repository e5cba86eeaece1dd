#include "core/execute.h"

#include "core/lock.h"

#include <algorithm>
#include <cfenv>

namespace emu {
namespace {

/// icpx makes a program flush denormals to zero, which its kernels must not inherit.
class DefaultFloatingPoint {
public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&saved); }

private:
  std::fenv_t saved;
};

void *pointerTo(std::uint64_t address) { return reinterpret_cast<void *>(address); }

struct Executor {
  bool operator()(std::monostate) const { return true; }

  bool operator()(const work::Copy &) const {
    const MemoryRange &to = ranges[0], &from = ranges[1];
    to.forEachRow([&](std::uint32_t y, std::uint32_t z) {
      engine.copy(pointerTo(to.rowAt(y, z)), pointerTo(from.rowAt(y, z)), to.width);
    });
    return true;
  }

  bool operator()(const work::Fill &fill) const {
    if (ranges[0].width > 0)
      engine.fill(pointerTo(ranges[0].begin), fill.pattern, ranges[0].width);
    return true;
  }

  bool operator()(const work::WriteTimestamp &) const {
    return store(task.stream->device->ticks(nanosecondsNow()));
  }

  bool operator()(const work::CopyTimestamps &copy) const {
    const std::lock_guard guard(driverLock);
    return store(ze_kernel_timestamp_result_t{copy.of->signal->ticks, copy.of->signal->ticks});
  }

  bool operator()(const work::RunKernel &run) const {
    Launch launch = run.launch;
    if (!ranges.empty())
      engine.copy(launch.groupCount.data(), pointerTo(ranges[0].begin), sizeof launch.groupCount);
    launch.seed = task.seed;
    launch.observer = &observer;
    launch.fault = plantedKernelFault;
    const DefaultFloatingPoint environment;
    return std::ranges::min(launch.groupCount) == 0 || run.kernel->program->run(launch);
  }

  bool operator()(const work::CallHost &call) const {
    call.function(call.argument);
    return true;
  }

  template <typename T> bool store(const T &value) const {
    engine.copy(pointerTo(ranges[0].begin), &value, sizeof value);
    return true;
  }

  const Task &task;
  const std::vector<MemoryRange> &ranges;
  Engine &engine;
  LaunchObserver &observer;
};

} // namespace

bool execute(const Task &task, Engine &engine, LaunchObserver &observer) {
  try {
    return std::visit(Executor{task, task.command->ranges, engine, observer}, task.command->work);
  } catch (const std::exception &error) {
    report({FindingKind::Unsupported,
            std::string("the engine failed in a ") + task.command->what + ": " + error.what()});
    return false;
  }
}

} // namespace emu
