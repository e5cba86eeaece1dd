// The table of entry points that the loader asks for.
#pragma once

#include "core/newer_api.h"

#include <level_zero/ze_ddi.h>

#include <cstdint>

namespace emu {

struct Dispatch : ze_dditable_t {
  /// Entry points after Level Zero 1.4.
  struct {
    ze_result_t (*initDrivers)(std::uint32_t *, ze_driver_handle_t *, newer::DriverTypes *);
    ze_result_t (*deviceGetRootDevice)(ze_device_handle_t, ze_device_handle_t *);
    ze_result_t (*listHostSynchronize)(ze_command_list_handle_t, std::uint64_t);
    ze_result_t (*listGetDeviceHandle)(ze_command_list_handle_t, ze_device_handle_t *);
    ze_result_t (*listGetContextHandle)(ze_command_list_handle_t, ze_context_handle_t *);
    ze_result_t (*listGetOrdinal)(ze_command_list_handle_t, std::uint32_t *);
    ze_result_t (*listIsImmediate)(ze_command_list_handle_t, ze_bool_t *);
    ze_result_t (*listImmediateAppendLists)(ze_command_list_handle_t, std::uint32_t,
                                            ze_command_list_handle_t *, ze_event_handle_t,
                                            std::uint32_t, ze_event_handle_t *);
  } newer;
};

/// All entry points, behind the fault that --inject asks for.
const Dispatch &dispatch();

// Each fills in the entry points of one file.
void addDriverCalls(Dispatch &table);
void addDeviceCalls(Dispatch &table);
void addMemoryCalls(Dispatch &table);
void addQueueCalls(Dispatch &table);
void addAppendCalls(Dispatch &table);
void addEventCalls(Dispatch &table);
void addModuleCalls(Dispatch &table);
void addKernelCalls(Dispatch &table);
void addUnsupportedCalls(Dispatch &table);

} // namespace emu
