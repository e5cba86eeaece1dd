#include "core/runtime.h"

#include "checks/host_access.h"
#include "checks/leaks.h"
#include "core/lock.h"
#include "core/reporting.h"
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

} // namespace

Runtime::Runtime()
    : engine(makeEngine()), heap(*engine, settings().checks.any()), scheduler(settings().seed),
      drivers(createDrivers(objects, settings().topology,
                            environmentValue("ZE_FLAT_DEVICE_HIERARCHY"),
                            environmentValue("ZE_AFFINITY_MASK"))) {
  startedIn = getpid();
  on_exit([](int status, void *) { programStatus = status & 0xff; }, nullptr);
  at_quick_exit([] {
    if (errorsWereReported())
      endProgram();
  });
  printStateOnSignal();
  if (settings().checks.any())
    watchHostAccessToDeviceMemory();
}

Runtime &runtime() {
  static Runtime *const instance = new Runtime;
  return *instance;
}

} // namespace emu
