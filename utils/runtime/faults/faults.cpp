#include "faults/faults.h"

#include "core/runtime.h"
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

} // namespace

void plantRequestedFault(Dispatch &table) {
  requireKnownFault();
  const std::string &name = settings().fault;
  if (name.empty() || !drawn(settings().faultProbability))
    return;
  soundCalls = table;
  for (const auto area : {argumentFaults(), memoryFaults(), topologyFaults(), protocolFaults()})
    for (const Fault &fault : area)
      if (fault.name == name)
        return fault.plant(table);
  plantedKernelFault = name;
}

} // namespace emu
