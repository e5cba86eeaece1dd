#include "core/runtime.h"

#include "core/reporting.h"
#include "settings/settings.h"

namespace emu {

Runtime::Runtime(std::unique_ptr<Engine> given)
    : engine(std::move(given)), heap(*engine, settings().checks.any()),
      scheduler(*engine, makeCommandSchedule(settings().seed)),
      drivers(createDrivers(objects, settings().topology,
                            environmentValue("ZE_FLAT_DEVICE_HIERARCHY"),
                            environmentValue("ZE_AFFINITY_MASK"))) {}

Runtime &runtime() {
  require(runtimeInstance != nullptr, ZE_RESULT_ERROR_UNINITIALIZED);
  return *runtimeInstance;
}

} // namespace emu
