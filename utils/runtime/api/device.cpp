// What a device says about itself.
#include "api/entry.h"
#include "api/external_memory.h"
#include "checks/transfers.h"
#include "settings/settings.h"

#include <fmt/format.h>

namespace emu {
namespace {

constexpr std::uint32_t vendorId = 0x8086;
/// Older adapters shift by this many bits, so 64 would overflow.
constexpr std::uint32_t timestampBits = 60;

/// Intel's ze_intel_device_block_array_exp_properties_t.
struct BlockArrayProperties {
  static constexpr std::uint32_t type = 0x30007, storesAndLoads = 0x3;

  ze_base_properties_t base;
  std::uint32_t flags;
};

std::string nameOf(const Device &device) {
  std::string position;
  if (settings().topology.size() > 1 || device.shape.devices > 1 || device.shape.tiles > 1)
    position = fmt::format(" {}.{}", device.driverIndex, device.cardIndex);
  if (device.tileIndex)
    position += fmt::format(".{}", *device.tileIndex);
  if (!device.shape.gpu->name.empty())
    position += fmt::format(" as {}", device.shape.gpu->name);
  return fmt::format("sycl-emu emulator{} ({})", position, engineInfo().name);
}

void DeviceGet(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *devices) {
  answerWith(get<Driver>(driver)->devices, count, devices);
}

void DeviceGetSubDevices(ze_device_handle_t device, uint32_t *count, ze_device_handle_t *devices) {
  answerWith(get<Device>(device)->subDevices, count, devices);
}

void DeviceGetRootDevice(ze_device_handle_t device, ze_device_handle_t *root) {
  const Device *parent = get<Device>(device)->root;
  required(root) = parent ? parent->handle() : nullptr;
}

void DeviceGetProperties(ze_device_handle_t handle, ze_device_properties_t *out) {
  const auto device = get<Device>(handle);
  const bool inHertz = typeOf(&required(out)) == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
  auto &properties = cleared(out, inHertz ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                          : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  properties.type = ZE_DEVICE_TYPE_GPU;
  properties.vendorId = vendorId;
  properties.deviceId = device->shape.gpu->deviceId;
  properties.flags = device->root ? ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE : 0;
  properties.subdeviceId = device->root ? *device->tileIndex : 0;
  properties.coreClockRate = 1000;
  properties.maxMemAllocSize = maxAllocationBytes(*device);
  properties.maxHardwareContexts = 1U << 16;
  properties.numThreadsPerEU = 1;
  properties.physicalEUSimdWidth = 16;
  properties.numEUsPerSubslice = engineInfo().computeUnits;
  properties.numSubslicesPerSlice = device->shape.slices;
  properties.numSlices = std::max<std::size_t>(device->subDevices.size(), 1);
  properties.timerResolution =
      inHertz ? device->shape.timerHz : 1'000'000'000 / device->shape.timerHz;
  properties.timestampValidBits = properties.kernelTimestampValidBits = timestampBits;
  properties.uuid = device->uuid();
  copyText(nameOf(*device), properties.name);
  if (auto *version =
          extension<ze_device_ip_version_ext_t>(out, ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT))
    version->ipVersion = device->shape.gpu->ipVersion;
  if (auto *mutations = extension<ze_mutable_command_list_exp_properties_t>(
          out, ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_PROPERTIES)) {
    mutations->mutableCommandListFlags = 0;
    // All but those of an NPU's graphs, which come last.
    mutations->mutableCommandFlags = ZE_MUTABLE_COMMAND_EXP_FLAG_GRAPH_ARGUMENTS - 1;
  }
  // Cards have ESIMD's loads and stores of 2D blocks from Ponte Vecchio on.
  if (auto *blocks = extension<BlockArrayProperties>(out, BlockArrayProperties::type))
    blocks->flags = device->shape.gpu->ipVersion >= ipVersionOf(12, 60, 0)
                        ? BlockArrayProperties::storesAndLoads
                        : 0;
  if (auto *units = extension<ze_eu_count_ext_t>(out, ZE_STRUCTURE_TYPE_EU_COUNT_EXT))
    units->numTotalEUs = engineInfo().computeUnits * device->shape.slices * properties.numSlices;
}

void DeviceGetComputeProperties(ze_device_handle_t device, ze_device_compute_properties_t *out) {
  const EngineInfo limits = engineInfo(*get<Device>(device));
  auto &properties = cleared(out, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  properties.maxTotalGroupSize = properties.maxGroupSizeX = properties.maxGroupSizeY =
      properties.maxGroupSizeZ = limits.maxGroupSize;
  properties.maxGroupCountX = properties.maxGroupCountY = properties.maxGroupCountZ = UINT32_MAX;
  properties.maxSharedLocalMemory = limits.localMemoryBytes;
  properties.numSubGroupSizes = limits.subGroupSizes.size();
  std::ranges::copy(limits.subGroupSizes, properties.subGroupSizes);
}

void DeviceGetModuleProperties(ze_device_handle_t device, ze_device_module_properties_t *out) {
  const DriverShape shape = get<Device>(device)->shape;
  auto &properties = cleared(out, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  constexpr ze_device_fp_flags_t ieee =
      ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN | ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST |
      ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO | ZE_DEVICE_FP_FLAG_ROUND_TO_INF | ZE_DEVICE_FP_FLAG_FMA |
      ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;
  properties.spirvVersionSupported = ZE_MAKE_VERSION(1, 4);
  properties.flags = shape.fp16 * ZE_DEVICE_MODULE_FLAG_FP16 |
                     shape.fp64 * ZE_DEVICE_MODULE_FLAG_FP64 |
                     shape.atomic64 * ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
  properties.fp16flags = shape.fp16 * ieee;
  properties.fp32flags = ieee;
  properties.fp64flags = shape.fp64 * ieee;
  properties.maxArgumentsSize = engineInfo().maxArgumentBytes;
  properties.printfBufferSize = 4 << 20;
  if (auto *atomics = extension<ze_float_atomic_ext_properties_t>(
          out, ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES)) {
    constexpr ze_device_fp_atomic_ext_flags_t all =
        ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_LOAD_STORE | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD |
        ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_MIN_MAX |
        ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_LOAD_STORE | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD |
        ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_MIN_MAX;
    atomics->fp16Flags = 0;
    atomics->fp32Flags = all;
    atomics->fp64Flags = shape.fp64 * shape.atomic64 * all;
  }
}

void DeviceGetCommandQueueGroupProperties(ze_device_handle_t device, uint32_t *count,
                                          ze_command_queue_group_properties_t *out) {
  const DriverShape shape = get<Device>(device)->shape;
  for (auto &group : itemsWanted(count, out, shape.copyEngines > 0 ? 2 : 1)) {
    const bool computes = &group == out;
    cleared(&group, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
    group.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY |
                  (computes ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE |
                                  ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS
                            : 0);
    group.maxMemoryFillPatternSize = maxFillPatternSize;
    group.numQueues = computes ? shape.slices : shape.copyEngines;
  }
}

void DeviceGetMemoryProperties(ze_device_handle_t device, uint32_t *count,
                               ze_device_memory_properties_t *out) {
  get<Device>(device);
  for (auto &memory : itemsWanted(count, out, 1)) {
    cleared(&memory, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
    memory.maxClockRate = 1000;
    memory.maxBusWidth = 64;
    memory.totalSize = engineInfo().memoryBytes;
    copyText("DDR", memory.name);
    constexpr auto type = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_EXT_PROPERTIES;
    if (auto *details = extension<ze_device_memory_ext_properties_t>(&memory, type))
      *details = {type, details->pNext, ZE_DEVICE_MEMORY_EXT_TYPE_DDR, memory.totalSize, 0, 0, {}};
  }
}

void DeviceGetMemoryAccessProperties(ze_device_handle_t device,
                                     ze_device_memory_access_properties_t *out) {
  const Gpu &gpu = *get<Device>(device)->shape.gpu;
  auto &properties = cleared(out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  constexpr ze_memory_access_cap_flags_t basic =
      ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
  // Atomics that cross PCIe are not atomic with the host's.
  const ze_memory_access_cap_flags_t withHost =
      gpu.concurrentWithHost *
      (ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT |
       (settings().cuda ? 0 : ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC));
  properties.deviceAllocCapabilities = basic;
  properties.hostAllocCapabilities = properties.sharedSingleDeviceAllocCapabilities =
      properties.sharedCrossDeviceAllocCapabilities = basic | withHost;
  if (!gpu.atomicsOnHostUsm)
    properties.hostAllocCapabilities &= ~ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
}

void DeviceGetCacheProperties(ze_device_handle_t device, uint32_t *count,
                              ze_device_cache_properties_t *out) {
  get<Device>(device);
  for (auto &cache : itemsWanted(count, out, 1))
    cleared(&cache, ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES).cacheSize = 1U << 20;
}

void DeviceGetExternalMemoryProperties(ze_device_handle_t device,
                                       ze_device_external_memory_properties_t *out) {
  get<Device>(device);
  auto &properties = cleared(out, ZE_STRUCTURE_TYPE_DEVICE_EXTERNAL_MEMORY_PROPERTIES);
  properties.memoryAllocationImportTypes = properties.memoryAllocationExportTypes =
      settings().cuda ? 0 : fileDescriptorTypes;
}

void DeviceCanAccessPeer(ze_device_handle_t device, ze_device_handle_t peer, ze_bool_t *can) {
  required(can) = get<Device>(device)->canAccess(*get<Device>(peer));
}

void DeviceGetP2PProperties(ze_device_handle_t device, ze_device_handle_t peer,
                            ze_device_p2p_properties_t *out) {
  ze_bool_t can = false;
  DeviceCanAccessPeer(device, peer, &can);
  cleared(out, ZE_STRUCTURE_TYPE_DEVICE_P2P_PROPERTIES).flags =
      can ? ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS | ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS : 0;
}

void DevicePciGetPropertiesExt(ze_device_handle_t handle, ze_pci_ext_properties_t *out) {
  const auto device = get<Device>(handle);
  auto &properties = cleared(out, ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
  properties.address = {device->driverIndex, device->cardIndex, 0, 0};
  properties.maxSpeed = {-1, -1, -1};
}

void DeviceGetStatus(ze_device_handle_t device) {
  get<Device>(device);
  require(!runtime().scheduler.deviceLost(), ZE_RESULT_ERROR_DEVICE_LOST);
}

ze_result_t DeviceSynchronize(ze_device_handle_t handle) {
  const auto device = get<Device>(handle);
  requireCurrentApi(*device);
  return runtime().scheduler.drainDevices(
      [&](const Device &other) { return &other == device.get() || other.root == device.get(); },
      *device);
}

void DeviceGetGlobalTimestamps(ze_device_handle_t device, uint64_t *host, uint64_t *ticks) {
  required(host) = nanosecondsNow();
  required(ticks) = get<Device>(device)->ticks(*host);
}

} // namespace

void addDeviceCalls(Dispatch &table) {
  auto &calls = table.Device;
  calls.pfnGet = EMU_ENTRY(DeviceGet);
  calls.pfnGetSubDevices = EMU_ENTRY(DeviceGetSubDevices);
  calls.pfnGetProperties = EMU_ENTRY(DeviceGetProperties);
  calls.pfnGetComputeProperties = EMU_ENTRY(DeviceGetComputeProperties);
  calls.pfnGetModuleProperties = EMU_ENTRY(DeviceGetModuleProperties);
  calls.pfnGetCommandQueueGroupProperties = EMU_ENTRY(DeviceGetCommandQueueGroupProperties);
  calls.pfnGetMemoryProperties = EMU_ENTRY(DeviceGetMemoryProperties);
  calls.pfnGetMemoryAccessProperties = EMU_ENTRY(DeviceGetMemoryAccessProperties);
  calls.pfnGetCacheProperties = EMU_ENTRY(DeviceGetCacheProperties);
  calls.pfnGetExternalMemoryProperties = EMU_ENTRY(DeviceGetExternalMemoryProperties);
  calls.pfnGetP2PProperties = EMU_ENTRY(DeviceGetP2PProperties);
  calls.pfnCanAccessPeer = EMU_ENTRY(DeviceCanAccessPeer);
  calls.pfnGetStatus = EMU_ENTRY(DeviceGetStatus);
  calls.pfnGetGlobalTimestamps = EMU_ENTRY(DeviceGetGlobalTimestamps);
  calls.pfnPciGetPropertiesExt = EMU_ENTRY(DevicePciGetPropertiesExt);
  calls.pfnGetRootDevice = EMU_ENTRY(DeviceGetRootDevice);
  calls.pfnSynchronize = EMU_ENTRY(DeviceSynchronize);
}

} // namespace emu
