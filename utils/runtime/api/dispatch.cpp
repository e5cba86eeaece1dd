#include "api/dispatch.h"

#include <initializer_list>

namespace emu {

const Dispatch &soundDispatch() {
  static const Dispatch table = [] {
    Dispatch result = {};
    for (const auto add :
         {addDriverCalls, addDeviceCalls, addMemoryCalls, addVirtualMemoryCalls, addIpcCalls,
          addMutableListCalls, addQueueCalls, addAppendCalls, addEventCalls, addModuleCalls,
          addKernelCalls, addLaunchCalls, addImageCalls, addImageCopyCalls, addUnsupportedCalls})
      add(result);
    return result;
  }();
  return table;
}

} // namespace emu
