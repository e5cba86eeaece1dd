#include "faults/faults.h"

#include "api/entry.h"
#include "api/kernel.h"
#include "core/execute.h"
#include "faults/catalog.h"
#include "faults/layer.h"
#include "settings/settings.h"

#include <random>

namespace emu {
namespace {

bool drawn(double probability) {
  std::mt19937_64 random(settings().seed ? *settings().seed : std::random_device()());
  // Not a standard distribution, whose results differ between libraries.
  return double(random() >> 11) * 0x1p-53 < probability;
}

Dispatch faultyCalls;

void unpack(ze_kernel_handle_t kernel, void **arguments, std::vector<ArgumentValue> *values) {
  *values = unpackArguments(*get<Kernel>(kernel), arguments);
}

/// Makes the newer forms of launch go through the plain calls, which are the ones that faults wrap.
void splitLaunches(Dispatch &table) {
  wrap(table.CommandList.pfnAppendLaunchKernelWithParameters,
       [](auto append, auto list, auto kernel, auto groups, auto extensions, auto... ordering) {
         if (extensions)
           return append(list, kernel, groups, extensions, ordering...);
         return faultyCalls.CommandList.pfnAppendLaunchKernel(list, kernel, groups, ordering...);
       });
  wrap(table.CommandList.pfnAppendLaunchKernelWithArguments,
       [](auto, auto list, auto kernel, auto groups, auto size, auto arguments, auto... rest) {
         std::vector<ArgumentValue> values;
         const auto &calls = faultyCalls.Kernel;
         ze_result_t result = Entry<unpack>::call(kernel, arguments, &values);
         if (!result)
           result =
               calls.pfnSetGroupSize(kernel, size.groupSizeX, size.groupSizeY, size.groupSizeZ);
         for (std::uint32_t i = 0; i < values.size() && !result; ++i)
           result = calls.pfnSetArgumentValue(kernel, i, values[i].size, values[i].value);
         return result ? result
                       : faultyCalls.CommandList.pfnAppendLaunchKernelWithParameters(
                             list, kernel, &groups, rest...);
       });
}

} // namespace

Dispatch withRequestedFault(const Dispatch &sound) {
  requireKnownFault();
  const std::string &name = settings().fault;
  if (name.empty() || !drawn(settings().faultProbability))
    return sound;
  if (namesMutant(name)) {
    faultyCalls = sound;
    plantMutant(faultyCalls);
    return faultyCalls;
  }
  for (const auto area : allDriverFaults())
    for (const Fault &fault : area)
      if (fault.name == name) {
        faultyCalls = sound;
        entry<unpack>("zeCommandListAppendLaunchKernelWithArguments");
        splitLaunches(faultyCalls);
        fault.plant(faultyCalls);
        return faultyCalls;
      }
  plantedKernelFault = name;
  return sound;
}

} // namespace emu
