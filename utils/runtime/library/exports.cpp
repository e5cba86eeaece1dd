// The only symbols that the library exports: the loader's requests for tables of entry points.
#include "api/sysman.h"
#include "faults/faults.h"
#include "library/dispatch.h"

#include <cstring>
#include <iterator>

namespace emu {

const Dispatch &dispatch() {
  static const Dispatch table = withRequestedFault(soundDispatch());
  return table;
}

namespace {

/// Each version of the API lengthens some tables, and a loader's end where its own version does.
Dispatch dispatchFor(ze_api_version_t loader) {
  Dispatch table = dispatch();
  const auto since = [&](ze_api_version_t version, auto &...slots) {
    if (loader < version)
      ((slots = nullptr), ...);
  };
  auto &list = table.CommandList;
  auto &listExp = table.CommandListExp;
  since(ZE_API_VERSION_1_5, table.Image.pfnViewCreateExt);
  since(ZE_API_VERSION_1_6, list.pfnHostSynchronize, table.Mem.pfnPutIpcHandle,
        table.EventPool.pfnPutIpcHandle);
  since(ZE_API_VERSION_1_7, table.Device.pfnGetRootDevice);
  since(ZE_API_VERSION_1_9, list.pfnGetDeviceHandle, list.pfnGetContextHandle, list.pfnGetOrdinal,
        list.pfnIsImmediate, listExp.pfnImmediateAppendCommandListsExp,
        listExp.pfnGetNextCommandIdExp, listExp.pfnUpdateMutableCommandsExp,
        listExp.pfnUpdateMutableCommandSignalEventExp, listExp.pfnUpdateMutableCommandWaitEventsExp,
        table.ImageExp.pfnGetDeviceOffsetExp, table.Mem.pfnGetPitchFor2dImage);
  since(ZE_API_VERSION_1_10, table.Global.pfnInitDrivers, listExp.pfnGetNextCommandIdWithKernelsExp,
        listExp.pfnUpdateMutableCommandKernelsExp);
  since(ZE_API_VERSION_1_14, table.Driver.pfnGetDefaultContext, table.Device.pfnSynchronize,
        list.pfnAppendLaunchKernelWithParameters, list.pfnAppendLaunchKernelWithArguments);
  since(ZE_API_VERSION_1_15, table.PhysicalMem.pfnGetProperties, table.Event.pfnCounterBasedCreate,
        table.Event.pfnCounterBasedGetIpcHandle, table.Event.pfnCounterBasedOpenIpcHandle);
  since(ZE_API_VERSION_1_17, list.pfnAppendHostFunction);
  return table;
}

zes_dditable_t sysmanDispatchFor(ze_api_version_t loader) {
  return loader < ZE_API_VERSION_1_9 ? zes_dditable_t() : sysmanDispatch();
}

/// A table is an array of function pointers. Writes only those that are in use.
template <typename Table>
ze_result_t fillTable(ze_api_version_t version, Table *to, const Table &from) {
  if (!to)
    return ZE_RESULT_ERROR_INVALID_NULL_POINTER;
  if (ZE_MAJOR_VERSION(version) != 1 || version < ZE_API_VERSION_1_4)
    return ZE_RESULT_ERROR_UNSUPPORTED_VERSION;
  void (*slots[sizeof(Table) / sizeof(void *)])();
  std::memcpy(slots, &from, sizeof slots);
  for (std::size_t i = 0; i < std::size(slots); ++i)
    if (slots[i])
      std::memcpy(reinterpret_cast<char *>(to) + i * sizeof(void *), &slots[i], sizeof(void *));
  return ZE_RESULT_SUCCESS;
}

} // namespace
} // namespace emu

#define EXPORT_TABLE(Name)                                                                         \
  extern "C" ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t version,                      \
                                                    decltype(emu::Dispatch::Name) *table) {        \
    return emu::fillTable(version, table, emu::dispatchFor(version).Name);                         \
  }

EXPORT_TABLE(Global)
EXPORT_TABLE(Driver)
EXPORT_TABLE(Device)
EXPORT_TABLE(Context)
EXPORT_TABLE(CommandQueue)
EXPORT_TABLE(CommandList)
EXPORT_TABLE(CommandListExp)
EXPORT_TABLE(Event)
EXPORT_TABLE(EventPool)
EXPORT_TABLE(Fence)
EXPORT_TABLE(Image)
EXPORT_TABLE(ImageExp)
EXPORT_TABLE(Kernel)
EXPORT_TABLE(KernelExp)
EXPORT_TABLE(Mem)
EXPORT_TABLE(Module)
EXPORT_TABLE(ModuleBuildLog)
EXPORT_TABLE(PhysicalMem)
EXPORT_TABLE(Sampler)
EXPORT_TABLE(VirtualMem)

#define EXPORT_SYSMAN_TABLE(Name)                                                                  \
  extern "C" ze_result_t zesGet##Name##ProcAddrTable(ze_api_version_t version,                     \
                                                     decltype(zes_dditable_t::Name) *table) {      \
    return emu::fillTable(version, table, emu::sysmanDispatchFor(version).Name);                   \
  }

EXPORT_SYSMAN_TABLE(Global)
EXPORT_SYSMAN_TABLE(Driver)
EXPORT_SYSMAN_TABLE(DriverExp)
EXPORT_SYSMAN_TABLE(Device)
EXPORT_SYSMAN_TABLE(Memory)
