// The calls that begin the use of a feature that is not emulated. The calls that would follow them
// have no entry, which the loader answers with ZE_RESULT_ERROR_UNSUPPORTED_FEATURE.
#include "api/entry.h"

namespace emu {
namespace {

/// Each use has a lambda type of its own, and so an entry point of its own.
template <typename Feature, typename... Parameters> void refuseFeature(Parameters...) {
  refuse(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
         {FindingKind::Unsupported, std::string(Feature()()) + " are not emulated"});
}

template <typename Feature, typename... Parameters>
void unsupported(ze_result_t (*&slot)(Parameters...), const char *name, Feature) {
  slot = entry<refuseFeature<Feature, Parameters...>>(name);
}

} // namespace

void addUnsupportedCalls(Dispatch &table) {
  unsupported(table.Event.pfnCounterBasedGetIpcHandle, "zeEventCounterBasedGetIpcHandle",
              [] { return "IPC handles of counter-based events"; });
  unsupported(table.Event.pfnCounterBasedOpenIpcHandle, "zeEventCounterBasedOpenIpcHandle",
              [] { return "IPC handles of counter-based events"; });
  unsupported(table.CommandList.pfnAppendLaunchMultipleKernelsIndirect,
              "zeCommandListAppendLaunchMultipleKernelsIndirect",
              [] { return "indirect launches of several kernels"; });
}

} // namespace emu
