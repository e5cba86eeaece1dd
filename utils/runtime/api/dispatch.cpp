#include "api/dispatch.h"

#include "faults/faults.h"

#include <initializer_list>

namespace emu {

const Dispatch &dispatch() {
  static const Dispatch table = [] {
    Dispatch result = {};
    for (const auto add :
         {addDriverCalls, addDeviceCalls, addMemoryCalls, addQueueCalls, addAppendCalls,
          addEventCalls, addModuleCalls, addKernelCalls, addUnsupportedCalls})
      add(result);
    plantRequestedFault(result);
    return result;
  }();
  return table;
}

} // namespace emu
