// Faults in descriptors, events and timers, and calls that fail.
#include "api/entry.h"
#include "faults/layer.h"

#include <atomic>
#include <cstdio>

namespace emu {
namespace {

/// The second adapter makes its events from pools only if it cannot have them without.
void forcePools(Dispatch &table) {
  wrap(table.Driver.pfnGetExtensionFunctionAddress,
       [](auto find, auto driver, const char *name, auto address) {
         const bool hidden = name && std::string_view(name) == "zexCounterBasedEventCreate2";
         return find(driver, hidden ? "" : name, address);
       });
}

/// Damages the caller's own descriptor, as if the caller had filled it in so. A tracer's epilogue
/// then sees the damage too.
template <void (*Damage)(ze_event_pool_desc_t &)> void damagePools(Dispatch &table) {
  forcePools(table);
  wrap(table.EventPool.pfnCreate, [](auto create, auto context, auto desc, auto... rest) {
    if (desc)
      Damage(*const_cast<ze_event_pool_desc_t *>(desc));
    return create(context, desc, rest...);
  });
}

void clearType(ze_event_pool_desc_t &desc) { desc.stype = {}; }

void closeChain(ze_event_pool_desc_t &desc) { desc.pNext = &desc; }

void clearOutputType(Dispatch &table) {
  wrap(table.Kernel.pfnGetProperties, [](auto query, auto kernel, auto properties) {
    const ze_result_t result = query(kernel, properties);
    if (properties)
      properties->stype = {};
    return result;
  });
}

void failFirstEventDestroy(Dispatch &table) {
  forcePools(table);
  wrap(table.Event.pfnDestroy, [](auto destroy, auto event) {
    static std::atomic_flag failed;
    return failed.test_and_set() ? destroy(event) : ZE_RESULT_ERROR_UNKNOWN;
  });
}

void truncateTimer(Dispatch &table) {
  wrap(table.Device.pfnGetProperties, [](auto query, auto device, auto properties) {
    constexpr std::uint64_t second = 1'000'000'000;
    const ze_result_t result = query(device, properties);
    if (result == ZE_RESULT_SUCCESS &&
        typeOf(properties) == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2)
      properties->timerResolution = second / (second / properties->timerResolution);
    return result;
  });
}

using Timestamps = ze_kernel_timestamp_data_t;

template <Timestamps (*Change)(Timestamps)> void changeTimestamps(Dispatch &table) {
  wrap(table.Event.pfnQueryKernelTimestamp, [](auto query, auto event, auto times) {
    const ze_result_t result = query(event, times);
    if (result == ZE_RESULT_SUCCESS)
      times->global = times->context = Change(times->global);
    return result;
  });
}

Timestamps swapped(Timestamps times) { return {times.kernelEnd, times.kernelStart}; }

Timestamps firstEver(Timestamps times) {
  static const Timestamps first = times;
  return first;
}

Timestamps lowBits(Timestamps times) {
  constexpr std::uint64_t valid = (1 << 24) - 1;
  return {times.kernelStart & valid, times.kernelEnd & valid};
}

void loseDevice(Dispatch &table) {
  wrap(table.CommandList.pfnAppendLaunchKernel, [](auto append, auto... arguments) {
    const ze_result_t result = append(arguments...);
    const std::lock_guard guard(driverLock);
    if (!runtime().scheduler.deviceLost())
      std::fputs("sycl-emu: the device is lost (ZE_RESULT_ERROR_DEVICE_LOST)\n", stderr);
    runtime().scheduler.loseDevice();
    return result;
  });
}

template <ze_result_t Result> constexpr auto fails = [](auto...) { return Result; };

void failLaunches(Dispatch &table) {
  wrap(table.CommandList.pfnAppendLaunchKernel, fails<ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY>);
}

void failAllocations(Dispatch &table) {
  wrap(table.Mem.pfnAllocDevice, fails<ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY>);
}

void failPools(Dispatch &table) {
  forcePools(table);
  wrap(table.EventPool.pfnCreate, fails<ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY>);
}

void failBuilds(Dispatch &table) {
  // A real failure, so that there is a real log.
  wrap(table.Module.pfnCreate, [](auto create, auto context, auto device, auto, auto... results) {
    const uint8_t garbage[4] = {};
    const ze_module_desc_t desc = {ZE_STRUCTURE_TYPE_MODULE_DESC,
                                   nullptr,
                                   ZE_MODULE_FORMAT_IL_SPIRV,
                                   sizeof garbage,
                                   garbage,
                                   nullptr,
                                   nullptr};
    return create(context, device, &desc, results...);
  });
}

} // namespace

std::span<const Fault> protocolFaults() {
  static constexpr Fault faults[] = {
      {"stype-cleared", damagePools<clearType>},
      {"output-stype-cleared", clearOutputType},
      {"pnext-cycle", damagePools<closeChain>},
      {"event-destroy-fails", failFirstEventDestroy},
      {"timer-resolution-truncated", truncateTimer},
      {"timestamps-swapped", changeTimestamps<swapped>},
      {"timestamps-stale", changeTimestamps<firstEver>},
      {"timestamps-truncated", changeTimestamps<lowBits>},
      {"device-lost", loseDevice},
      {"launch-fails", failLaunches},
      {"build-fails", failBuilds},
      {"allocation-fails", failAllocations},
      {"event-pool-fails", failPools},
  };
  return faults;
}

} // namespace emu
