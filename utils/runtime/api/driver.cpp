// Initialization, drivers and contexts.
#include "api/entry.h"

#include <cstdio>

namespace emu {
namespace {

/// The adapters choose their code paths by the version of Intel's driver. With 1.6.33000 they use
/// immediate, in-order lists and counter-based events, as they do on today's hardware.
constexpr std::uint32_t driverVersion = 1U << 24 | 6U << 16 | 33000;

constexpr const char *extensions[] = {
    ZE_GLOBAL_OFFSET_EXP_NAME,
    ZE_MODULE_PROGRAM_EXP_NAME,
    ZE_FLOAT_ATOMICS_EXT_NAME,
    ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME,
    ZE_MEMORY_FREE_POLICIES_EXT_NAME,
    ZE_PCI_PROPERTIES_EXT_NAME,
    "ZE_extension_device_ip_version",
    "ZE_experimental_event_pool_counter_based",
    "ZE_experimental_immediate_command_list_append",
};

void Init(ze_init_flags_t flags) {
  require(flags == 0 || flags & ZE_INIT_FLAG_GPU_ONLY, ZE_RESULT_ERROR_UNINITIALIZED);
  try {
    runtime();
  } catch (const std::runtime_error &error) {
    // Returning an error would let the program fall back, unnoticed, to some other device.
    std::fprintf(stderr, "sycl-emu: the engine cannot start: %s\n", error.what());
    std::_Exit(2);
  }
}

void DriverGet(uint32_t *count, ze_driver_handle_t *drivers) {
  answerWith(runtime().drivers, count, drivers);
}

void InitDrivers(uint32_t *count, ze_driver_handle_t *drivers, newer::DriverTypes *types) {
  Init(0);
  if (checked(types, ze_structure_type_t(newer::DriverTypes::type)).flags & newer::DriverTypes::gpu)
    DriverGet(count, drivers);
  else
    required(count) = 0;
}

void DriverGetApiVersion(ze_driver_handle_t driver, ze_api_version_t *version) {
  get<Driver>(driver);
  required(version) = ZE_API_VERSION_1_4;
}

void DriverGetProperties(ze_driver_handle_t driver, ze_driver_properties_t *out) {
  const std::uint8_t index = get<Driver>(driver)->index;
  auto &properties = cleared(out, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
  properties.uuid = {{'s', 'y', 'c', 'l', '-', 'e', 'm', 'u', index}};
  properties.driverVersion = driverVersion;
  if (auto *free = extension<ze_driver_memory_free_ext_properties_t>(
          out, ZE_STRUCTURE_TYPE_DRIVER_MEMORY_FREE_EXT_PROPERTIES))
    free->freePolicies = ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE;
}

void DriverGetIpcProperties(ze_driver_handle_t driver, ze_driver_ipc_properties_t *properties) {
  get<Driver>(driver);
  cleared(properties, ZE_STRUCTURE_TYPE_DRIVER_IPC_PROPERTIES);
}

void DriverGetExtensionProperties(ze_driver_handle_t driver, uint32_t *count,
                                  ze_driver_extension_properties_t *properties) {
  get<Driver>(driver);
  const char *const *name = extensions;
  for (auto &wanted : itemsWanted(count, properties, std::size(extensions))) {
    copyText(*name++, wanted.name);
    wanted.version = ZE_MAKE_VERSION(1, 0);
  }
}

ze_result_t DriverGetExtensionFunctionAddress(ze_driver_handle_t driver, const char *,
                                              void **address) {
  get<Driver>(driver);
  required(address) = nullptr;
  return ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

void ContextCreateEx(ze_driver_handle_t driver, const ze_context_desc_t *desc, uint32_t deviceCount,
                     ze_device_handle_t *devices, ze_context_handle_t *context) {
  get<Driver>(driver);
  checked(desc, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  for (const auto device : arrayOf(devices, deviceCount))
    get<Device>(device);
  create<Context>(context, nullptr);
}

void ContextCreate(ze_driver_handle_t driver, const ze_context_desc_t *desc,
                   ze_context_handle_t *context) {
  ContextCreateEx(driver, desc, 0, nullptr, context);
}

void ContextGetStatus(ze_context_handle_t context) {
  get<Context>(context);
  require(!runtime().scheduler.deviceLost(), ZE_RESULT_ERROR_DEVICE_LOST);
}

void ContextSystemBarrier(ze_context_handle_t context, ze_device_handle_t device) {
  get<Device>(device);
  ContextGetStatus(context);
}

} // namespace

void addDriverCalls(Dispatch &table) {
  table.Global.pfnInit = EMU_ENTRY(Init);
  table.newer.initDrivers = EMU_ENTRY(InitDrivers);
  table.Driver.pfnGet = EMU_ENTRY(DriverGet);
  table.Driver.pfnGetApiVersion = EMU_ENTRY(DriverGetApiVersion);
  table.Driver.pfnGetProperties = EMU_ENTRY(DriverGetProperties);
  table.Driver.pfnGetIpcProperties = EMU_ENTRY(DriverGetIpcProperties);
  table.Driver.pfnGetExtensionProperties = EMU_ENTRY(DriverGetExtensionProperties);
  table.Driver.pfnGetExtensionFunctionAddress = EMU_ENTRY(DriverGetExtensionFunctionAddress);
  table.Context.pfnCreate = EMU_ENTRY(ContextCreate);
  table.Context.pfnCreateEx = EMU_ENTRY(ContextCreateEx);
  table.Context.pfnDestroy = entry<destroy<Context>>("zeContextDestroy");
  table.Context.pfnGetStatus = EMU_ENTRY(ContextGetStatus);
  table.Context.pfnSystemBarrier = EMU_ENTRY(ContextSystemBarrier);
}

} // namespace emu
