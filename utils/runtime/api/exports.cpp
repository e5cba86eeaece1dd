// The only symbols that the library exports: the loader's requests for tables of entry points.
#include "api/dispatch.h"

#include <cstring>
#include <iterator>

namespace {

using emu::Dispatch;
using emu::dispatch;

/// A table is an array of function pointers that each version of the API may lengthen.
template <typename Function> void setSlot(void *table, std::size_t index, Function *function) {
  if (function)
    std::memcpy(static_cast<char *>(table) + index * sizeof function, &function, sizeof function);
}

/// Writes only the slots that are in use, since the loader's table may be shorter than ours.
template <typename Table> ze_result_t fill(ze_api_version_t version, Table *to, const Table &from) {
  if (!to)
    return ZE_RESULT_ERROR_INVALID_NULL_POINTER;
  if (ZE_MAJOR_VERSION(version) != 1 || version < ZE_API_VERSION_1_4)
    return ZE_RESULT_ERROR_UNSUPPORTED_VERSION;
  void (*slots[sizeof(Table) / sizeof(void *)])();
  std::memcpy(slots, &from, sizeof slots);
  for (std::size_t i = 0; i < std::size(slots); ++i)
    setSlot(to, i, slots[i]);
  return ZE_RESULT_SUCCESS;
}

bool loaderKnows(ze_api_version_t version, unsigned minor) {
  return ZE_MAJOR_VERSION(version) == 1 && unsigned(ZE_MINOR_VERSION(version)) >= minor;
}

} // namespace

#define EXPORT_TABLE(Name)                                                                         \
  ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t version,                                 \
                                         decltype(Dispatch::Name) *table) {                        \
    return fill(version, table, dispatch().Name);                                                  \
  }

extern "C" {

EXPORT_TABLE(Driver)
EXPORT_TABLE(Context)
EXPORT_TABLE(CommandQueue)
EXPORT_TABLE(Event)
EXPORT_TABLE(EventPool)
EXPORT_TABLE(Fence)
EXPORT_TABLE(Image)
EXPORT_TABLE(Kernel)
EXPORT_TABLE(KernelExp)
EXPORT_TABLE(Mem)
EXPORT_TABLE(Module)
EXPORT_TABLE(ModuleBuildLog)
EXPORT_TABLE(PhysicalMem)
EXPORT_TABLE(Sampler)
EXPORT_TABLE(VirtualMem)

ze_result_t zeGetGlobalProcAddrTable(ze_api_version_t version, ze_global_dditable_t *table) {
  if (table && loaderKnows(version, 10))
    setSlot(table, 1, dispatch().newer.initDrivers);
  return fill(version, table, dispatch().Global);
}

ze_result_t zeGetDeviceProcAddrTable(ze_api_version_t version, ze_device_dditable_t *table) {
  if (table && loaderKnows(version, 7))
    setSlot(table, 18, dispatch().newer.deviceGetRootDevice);
  return fill(version, table, dispatch().Device);
}

ze_result_t zeGetCommandListProcAddrTable(ze_api_version_t version,
                                          ze_command_list_dditable_t *table) {
  const auto &newer = dispatch().newer;
  if (table && loaderKnows(version, 6))
    setSlot(table, 28, newer.listHostSynchronize);
  if (table && loaderKnows(version, 9)) {
    setSlot(table, 29, newer.listGetDeviceHandle);
    setSlot(table, 30, newer.listGetContextHandle);
    setSlot(table, 31, newer.listGetOrdinal);
    setSlot(table, 33, newer.listIsImmediate);
  }
  return fill(version, table, dispatch().CommandList);
}

} // extern "C"

// Newer headers declare this symbol with a table type that older ones lack.
ZE_DLLEXPORT ze_result_t fillCommandListExpTable(ze_api_version_t version, void *table) __asm__(
    "zeGetCommandListExpProcAddrTable");

ze_result_t fillCommandListExpTable(ze_api_version_t version, void *table) {
  if (table && loaderKnows(version, 9))
    setSlot(table, 1, dispatch().newer.listImmediateAppendLists);
  return ZE_RESULT_SUCCESS;
}
