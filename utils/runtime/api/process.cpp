#include "api/process.h"

#include "checks/command_races.h"
#include "checks/host_access.h"
#include "checks/leaks.h"
#include "checks/transfers.h"
#include "core/host_stack.h"
#include "core/lock.h"
#include "core/reporting.h"
#include "core/runtime.h"
#include "core/state.h"
#include "engines/make_engine.h"
#include "settings/settings.h"

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

namespace emu {
namespace {

pid_t startedIn = 0;
int programStatus = 0;

/// A library destructor, because the SYCL runtime releases its handles in one, after all atexit
/// handlers. Libraries are finalised in the order of loading, and the driver is loaded last.
[[gnu::destructor]] void concludeRun() {
  if (startedIn != getpid())
    return;
  // A program that gave up had no reason to tidy up.
  if (settings().checks.api && programStatus == 0 && !errorsWereReported()) {
    const std::lock_guard guard(driverLock);
    reportLeaks(runtime().objects);
  }
  if (programStatus == 0 && errorsWereReported()) {
    std::fflush(nullptr);
    endProgram();
  }
}

void installChecks(Scheduler &scheduler) {
  scheduler.onDeadlock = reportDeadlock;
  if (settings().checks.memory)
    scheduler.observers.push_back(watchTransfers());
  if (settings().checks.races)
    scheduler.observers.push_back(watchCommandRaces(scheduler));
  if (settings().checks.any()) {
    watchHostAccessToDeviceMemory();
    startRecordingHostStacks();
  }
}

} // namespace

void startRuntime() {
  if (runtimeInstance)
    return;
  try {
    runtimeInstance = new Runtime(makeEngine());
  } catch (const std::runtime_error &error) {
    // Returning an error would let the program fall back, unnoticed, to some other device.
    refuseUsage(std::string("the engine cannot start: ") + error.what());
  }
  startedIn = getpid();
  on_exit([](int status, void *) { programStatus = status & 0xff; }, nullptr);
  at_quick_exit([] {
    if (errorsWereReported())
      endProgram();
  });
  printStateOnSignal();
  installChecks(runtime().scheduler);
}

} // namespace emu
