// As much of Sysman as SYCL's queries of a device reach. Its handles are those of the core API, and
// a device's one memory module has the device's own.
#include "api/sysman.h"

#include "api/entry.h"
#include "api/process.h"

namespace emu {
namespace {

void sysmanInit(zes_init_flags_t) { startRuntime(); }

void sysmanDriverGet(uint32_t *count, zes_driver_handle_t *drivers) {
  answerWith(runtime().drivers, count, drivers);
}

void sysmanDeviceGet(zes_driver_handle_t driver, uint32_t *count, zes_device_handle_t *devices) {
  answerWith(get<Driver>(driver)->devices, count, devices);
}

ze_result_t sysmanDeviceByUuid(zes_driver_handle_t driver, zes_uuid_t uuid,
                               zes_device_handle_t *out, ze_bool_t *isPart, uint32_t *part) {
  const std::uint32_t driverIndex = get<Driver>(driver)->index;
  for (const auto &object : runtime().objects.live()) {
    const auto *device = dynamic_cast<const Device *>(object.get());
    if (!device || device->driverIndex != driverIndex ||
        !std::ranges::equal(device->uuid().id, uuid.id))
      continue;
    required(out) = device->handle();
    required(isPart) = false;
    required(part) = 0;
    return ZE_RESULT_SUCCESS;
  }
  return ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

void sysmanEnumMemory(zes_device_handle_t device, uint32_t *count, zes_mem_handle_t *modules) {
  answerWith({reinterpret_cast<zes_mem_handle_t>(get<Device>(device)->handle())}, count, modules);
}

std::shared_ptr<Device> deviceOf(zes_mem_handle_t module) {
  return get<Device>(reinterpret_cast<ze_device_handle_t>(module));
}

void sysmanMemoryProperties(zes_mem_handle_t module, zes_mem_properties_t *out) {
  const auto device = deviceOf(module);
  *out = {.stype = required(out).stype,
          .pNext = out->pNext,
          .type = ZES_MEM_TYPE_DDR,
          .subdeviceId = device->root ? *device->tileIndex : 0,
          .location = ZES_MEM_LOC_DEVICE,
          .physicalSize = engineInfo().memoryBytes,
          .busWidth = -1,
          .numChannels = -1};
}

void sysmanMemoryState(zes_mem_handle_t module, zes_mem_state_t *out) {
  const auto device = deviceOf(module);
  required(out).health = ZES_MEM_HEALTH_OK;
  out->free = out->size = engineInfo().memoryBytes;
  for (const MemoryObject &object : liveMemoryObjects())
    if (object.kind != MemoryKind::Virtual && object.device &&
        (object.device == device.get() || object.device->root == device.get() ||
         object.device == device->root))
      out->free -= std::min(out->free, object.size);
}

/// For what the device has none of.
template <typename Handle>
void enumerateNone(zes_device_handle_t device, uint32_t *count, Handle *) {
  get<Device>(device);
  required(count) = 0;
}

} // namespace

const zes_dditable_t &sysmanDispatch() {
  static const zes_dditable_t table = [] {
    zes_dditable_t calls = {};
    calls.Global.pfnInit = entry<sysmanInit>("zesInit");
    calls.Driver.pfnGet = entry<sysmanDriverGet>("zesDriverGet");
    calls.DriverExp.pfnGetDeviceByUuidExp =
        entry<sysmanDeviceByUuid>("zesDriverGetDeviceByUuidExp");
    calls.Device.pfnGet = entry<sysmanDeviceGet>("zesDeviceGet");
    calls.Device.pfnEnumMemoryModules = entry<sysmanEnumMemory>("zesDeviceEnumMemoryModules");
    calls.Device.pfnEnumFans = entry<enumerateNone<zes_fan_handle_t>>("zesDeviceEnumFans");
    calls.Device.pfnEnumFrequencyDomains =
        entry<enumerateNone<zes_freq_handle_t>>("zesDeviceEnumFrequencyDomains");
    calls.Memory.pfnGetProperties = entry<sysmanMemoryProperties>("zesMemoryGetProperties");
    calls.Memory.pfnGetState = entry<sysmanMemoryState>("zesMemoryGetState");
    return calls;
  }();
  return table;
}

} // namespace emu
