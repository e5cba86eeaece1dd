// Initialization, drivers and contexts.
#include "api/entry.h"
#include "api/process.h"
#include "settings/settings.h"

namespace emu {
namespace {

// The adapters choose their code paths by the version of Intel's driver. From 1.6.33000 they use
// immediate, in-order lists and counter-based events, and from 1.14.36035 launches with arguments.
constexpr std::uint32_t oldDriverVersion = 1U << 24 | 6U << 16 | 33000;
constexpr std::uint32_t currentDriverVersion = 1U << 24 | 15U << 16 | 38308;

constexpr const char *extensions[] = {
    ZE_GLOBAL_OFFSET_EXP_NAME,
    ZE_MODULE_PROGRAM_EXP_NAME,
    ZE_FLOAT_ATOMICS_EXT_NAME,
    ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME,
    ZE_MEMORY_FREE_POLICIES_EXT_NAME,
    ZE_PCI_PROPERTIES_EXT_NAME,
    ZE_DEVICE_IP_VERSION_EXT_NAME,
    ZE_EVENT_POOL_COUNTER_BASED_EXP_NAME,
    ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME,
    ZE_MUTABLE_COMMAND_LIST_EXP_NAME,
    ZE_IMAGE_COPY_EXT_NAME,
    ZE_IMAGE_VIEW_EXT_NAME,
    ZE_SRGB_EXT_NAME,
    ZE_BINDLESS_IMAGE_EXP_NAME, // Last, since a driver whose cards have no images leaves it out.
};

void Init(ze_init_flags_t flags) {
  require(flags == 0 || flags & ZE_INIT_FLAG_GPU_ONLY, ZE_RESULT_ERROR_UNINITIALIZED);
  startRuntime();
}

void DriverGet(uint32_t *count, ze_driver_handle_t *drivers) {
  answerWith(runtime().drivers, count, drivers);
}

void InitDrivers(uint32_t *count, ze_driver_handle_t *drivers, ze_init_driver_type_desc_t *types) {
  Init(0);
  if (checked(types, ZE_STRUCTURE_TYPE_INIT_DRIVER_TYPE_DESC).flags & ZE_INIT_DRIVER_TYPE_FLAG_GPU)
    DriverGet(count, drivers);
  else
    required(count) = 0;
}

void DriverGetApiVersion(ze_driver_handle_t driver, ze_api_version_t *version) {
  required(version) = get<Driver>(driver)->oldApi ? ZE_API_VERSION_1_6 : ZE_API_VERSION_1_15;
}

void DriverGetProperties(ze_driver_handle_t driver, ze_driver_properties_t *out) {
  const std::uint8_t index = get<Driver>(driver)->index;
  auto &properties = cleared(out, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
  properties.uuid = {{'s', 'y', 'c', 'l', '-', 'e', 'm', 'u', index}};
  properties.driverVersion = get<Driver>(driver)->oldApi ? oldDriverVersion : currentDriverVersion;
  if (auto *free = extension<ze_driver_memory_free_ext_properties_t>(
          out, ZE_STRUCTURE_TYPE_DRIVER_MEMORY_FREE_EXT_PROPERTIES))
    free->freePolicies = ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE;
}

void DriverGetIpcProperties(ze_driver_handle_t driver, ze_driver_ipc_properties_t *properties) {
  get<Driver>(driver);
  cleared(properties, ZE_STRUCTURE_TYPE_DRIVER_IPC_PROPERTIES).flags =
      ZE_IPC_PROPERTY_FLAG_EVENT_POOL | (settings().cuda ? 0 : ZE_IPC_PROPERTY_FLAG_MEMORY);
}

void DriverGetExtensionProperties(ze_driver_handle_t driver, uint32_t *count,
                                  ze_driver_extension_properties_t *properties) {
  const std::size_t offered = std::size(extensions) - !get<Driver>(driver)->hasImages;
  const char *const *name = extensions;
  for (auto &wanted : itemsWanted(count, properties, offered)) {
    const bool revised = *name == std::string_view(ZE_MUTABLE_COMMAND_LIST_EXP_NAME);
    wanted.version = ZE_MAKE_VERSION(1, revised);
    copyText(*name++, wanted.name);
  }
}

ze_result_t DriverGetExtensionFunctionAddress(ze_driver_handle_t driver, const char *function,
                                              void **address) {
  const std::string_view name = &required(function);
  noteExtensionRequest(name);
  required(address) = nullptr;
  const bool isCurrent = !get<Driver>(driver)->oldApi;
  if (name == "zeImageGetDeviceOffsetExp")
    *address = reinterpret_cast<void *>(soundDispatch().ImageExp.pfnGetDeviceOffsetExp);
  if (name == "zeMemGetPitchFor2dImage")
    *address = reinterpret_cast<void *>(soundDispatch().Mem.pfnGetPitchFor2dImage);
  if (isCurrent && name == "zexCounterBasedEventCreate2")
    *address = reinterpret_cast<void *>(intelCounterBasedEventCreate());
  if (isCurrent && name == "zeCommandListAppendHostFunction")
    *address = reinterpret_cast<void *>(soundDispatch().CommandList.pfnAppendHostFunction);
  return *address ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

void findDefaultContext(ze_driver_handle_t handle, ze_context_handle_t *out) {
  const auto driver = get<Driver>(handle);
  require(!driver->oldApi, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  if (!driver->defaultContext) {
    driver->defaultContext = runtime().objects.create<Context>(nullptr);
    driver->defaultContext->driverIndex = driver->index;
    driver->defaultContext->isDefault = true;
  }
  *out = driver->defaultContext->handle();
}

/// Unlike every other entry point, it returns no status.
ze_context_handle_t driverGetDefaultContext(ze_driver_handle_t driver) {
  ze_context_handle_t context = nullptr;
  Entry<findDefaultContext>::call(driver, &context);
  return context;
}

void ContextCreateEx(ze_driver_handle_t driver, const ze_context_desc_t *desc, uint32_t deviceCount,
                     ze_device_handle_t *handles, ze_context_handle_t *out) {
  const std::uint32_t driverIndex = get<Driver>(driver)->index;
  checkAtMost("flags", checked(desc, ZE_STRUCTURE_TYPE_CONTEXT_DESC).flags, 0x1);
  const std::vector<const Device *> devices = getDevices(handles, deviceCount);
  for (const Device *device : devices)
    requireValid(device->driverIndex == driverIndex, "a device is of another driver");
  Context &context = create<Context>(out, nullptr);
  context.driverIndex = driverIndex;
  context.devices = devices;
}

void ContextDestroy(ze_context_handle_t context) {
  requireValid(!get<Context>(context)->isDefault, "the default context belongs to the driver");
  destroy<Context>(context);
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
  table.Global.pfnInitDrivers = EMU_ENTRY(InitDrivers);
  table.Driver.pfnGet = EMU_ENTRY(DriverGet);
  table.Driver.pfnGetApiVersion = EMU_ENTRY(DriverGetApiVersion);
  table.Driver.pfnGetProperties = EMU_ENTRY(DriverGetProperties);
  table.Driver.pfnGetIpcProperties = EMU_ENTRY(DriverGetIpcProperties);
  table.Driver.pfnGetExtensionProperties = EMU_ENTRY(DriverGetExtensionProperties);
  table.Driver.pfnGetExtensionFunctionAddress = EMU_ENTRY(DriverGetExtensionFunctionAddress);
  entry<findDefaultContext>("zeDriverGetDefaultContext");
  table.Driver.pfnGetDefaultContext = driverGetDefaultContext;
  table.Context.pfnCreate = EMU_ENTRY(ContextCreate);
  table.Context.pfnCreateEx = EMU_ENTRY(ContextCreateEx);
  table.Context.pfnDestroy = EMU_ENTRY(ContextDestroy);
  table.Context.pfnGetStatus = EMU_ENTRY(ContextGetStatus);
  table.Context.pfnSystemBarrier = EMU_ENTRY(ContextSystemBarrier);
}

} // namespace emu
