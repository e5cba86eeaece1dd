// Faults in listing drivers, devices, tiles and compute slices.
#include "faults/layer.h"

#include <algorithm>

namespace emu {
namespace {

template <typename Query, typename Handle>
ze_result_t withoutLast(Query query, uint32_t *count, Handle *handles) {
  uint32_t all = 0;
  query(&all, nullptr);
  const uint32_t shown = all > 1 ? all - 1 : all;
  *count = *count == 0 || !handles ? shown : std::min(*count, shown);
  return handles ? query(count, handles) : ZE_RESULT_SUCCESS;
}

void hideDevice(Dispatch &table) {
  wrap(table.Device.pfnGet, [](auto get, auto driver, uint32_t *count, auto devices) {
    return withoutLast([&](auto... rest) { return get(driver, rest...); }, count, devices);
  });
}

void hideDriver(Dispatch &table) {
  wrap(table.Driver.pfnGet,
       [](auto get, uint32_t *count, auto drivers) { return withoutLast(get, count, drivers); });
  wrap(table.Global.pfnInitDrivers, [](auto get, uint32_t *count, auto drivers, auto types) {
    return withoutLast([&](auto... rest) { return get(rest..., types); }, count, drivers);
  });
}

void reverseDevices(Dispatch &table) {
  wrap(table.Device.pfnGet, [](auto get, auto driver, uint32_t *count, auto devices) {
    const ze_result_t result = get(driver, count, devices);
    if (devices)
      std::reverse(devices, devices + *count);
    return result;
  });
}

void duplicateTile(Dispatch &table) {
  wrap(table.Device.pfnGetSubDevices, [](auto get, auto device, uint32_t *count, auto tiles) {
    const ze_result_t result = get(device, count, tiles);
    if (tiles && *count > 1)
      tiles[*count - 1] = tiles[0];
    return result;
  });
}

void hideSlice(Dispatch &table) {
  wrap(table.Device.pfnGetCommandQueueGroupProperties,
       [](auto get, auto device, uint32_t *count, auto groups) {
         const ze_result_t result = get(device, count, groups);
         if (groups && groups->numQueues > 1)
           --groups->numQueues;
         return result;
       });
}

void clearUuids(Dispatch &table) {
  wrap(table.Device.pfnGetProperties, [](auto query, auto device, auto properties) {
    const ze_result_t result = query(device, properties);
    if (properties)
      properties->uuid = {};
    return result;
  });
}

} // namespace

std::span<const Fault> topologyFaults() {
  static constexpr Fault faults[] = {
      {"device-hidden", hideDevice}, {"devices-reversed", reverseDevices},
      {"driver-hidden", hideDriver}, {"tile-duplicated", duplicateTile},
      {"slice-hidden", hideSlice},   {"device-uuid-unset", clearUuids},
  };
  return faults;
}

} // namespace emu
