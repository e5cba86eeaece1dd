// Lists the devices of Unified Runtime's urDeviceGetSelected for `sycl-selector compare`.
#include <suite/fork_server.hpp>
#include <ur_api.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

void check(ur_result_t result) {
  if (result != UR_RESULT_SUCCESS)
    throw std::runtime_error("Unified Runtime error " + std::to_string(result));
}

/// Asks `get(arguments..., capacity, handles, count)` for the count, and then for the handles.
template <typename Handle, typename Get, typename... Arguments>
std::vector<Handle> collect(Get get, Arguments... arguments) {
  std::uint32_t count = 0;
  check(get(arguments..., 0, nullptr, &count));
  std::vector<Handle> handles(count);
  if (count > 0)
    check(get(arguments..., count, handles.data(), nullptr));
  return handles;
}

// Before DPC++ 2025.2, urPlatformGet took an array of adapters.
template <typename Adapter, typename... Rest>
std::vector<ur_platform_handle_t> platformsOf(ur_adapter_handle_t adapter,
                                              ur_result_t (*get)(Adapter, Rest...)) {
  if constexpr (std::is_same_v<Adapter, ur_adapter_handle_t>)
    return collect<ur_platform_handle_t>(get, adapter);
  else
    return collect<ur_platform_handle_t>(get, &adapter, 1);
}

std::vector<ur_device_handle_t> partsOf(ur_device_handle_t device) {
  ur_device_partition_property_t next{UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, {}};
  next.value.affinity_domain = UR_DEVICE_AFFINITY_DOMAIN_FLAG_NEXT_PARTITIONABLE;
  const ur_device_partition_properties_t properties{UR_STRUCTURE_TYPE_DEVICE_PARTITION_PROPERTIES,
                                                    nullptr, &next, 1};
  try {
    return collect<ur_device_handle_t>(urDevicePartition, device, &properties);
  } catch (const std::runtime_error &) {
    return {};
  }
}

const char *backendOf(ur_platform_handle_t platform) {
  // The enumeration changed its name between releases, but not its values.
  constexpr const char *names[] = {"unknown", "level_zero", "opencl", "cuda", "hip", "native_cpu"};
  std::uint32_t backend = 0;
  check(urPlatformGetInfo(platform, UR_PLATFORM_INFO_BACKEND, sizeof backend, &backend, nullptr));
  return names[backend < std::size(names) ? backend : 0];
}

void list(const std::vector<ur_device_handle_t> &devices, const char *backend, int indent) {
  for (auto device = devices.begin(); device != devices.end(); ++device) {
    if (std::find(devices.begin(), device, *device) != device)
      continue;
    ur_device_type_t type;
    char name[1024];
    check(urDeviceGetInfo(*device, UR_DEVICE_INFO_TYPE, sizeof type, &type, nullptr));
    check(urDeviceGetInfo(*device, UR_DEVICE_INFO_NAME, sizeof name, name, nullptr));
    const bool cpu = type == UR_DEVICE_TYPE_CPU, gpu = type == UR_DEVICE_TYPE_GPU;
    std::printf("%*s%s %s %s\n", indent, "", backend, cpu ? "cpu" : gpu ? "gpu" : "fpga", name);
    if (!std::getenv("ONEAPI_DEVICE_SELECTOR") && indent < 4)
      list(partsOf(*device), backend, indent + 2);
  }
}

int main() try {
  suite::serveSelectors();
  // Or the loader might leave out every adapter, and no platform would be there to ask.
  setenv("UR_LOADER_PRELOAD_FILTER", "0", 1);
  check(urLoaderInit(0, nullptr));
  for (const auto adapter : collect<ur_adapter_handle_t>(urAdapterGet))
    for (const auto platform : platformsOf(adapter, urPlatformGet))
      list(collect<ur_device_handle_t>(urDeviceGetSelected, platform, UR_DEVICE_TYPE_ALL),
           backendOf(platform), 0);
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
