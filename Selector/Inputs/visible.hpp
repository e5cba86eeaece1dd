// The devices that a SYCL program sees under a given environment.
#pragma once

#include "child.hpp"

#include <suite/device.hpp>

#include <algorithm>
#include <sstream>

inline std::string backendName(const sycl::device &device) {
  std::ostringstream name;
  name << device.get_backend();
  const std::string prefix = "ext_oneapi_", full = name.str();
  return full.rfind(prefix, 0) == 0 ? full.substr(prefix.size()) : full;
}

inline std::string typeName(const sycl::device &device) {
  return device.is_gpu() ? "gpu" : device.is_cpu() ? "cpu" : "fpga";
}

/// A word that tells a device from the others, and is the same in every process.
inline std::string keyOf(const sycl::device &device) {
  std::string identity = backendName(device) + device.get_info<sycl::info::device::name>();
  if (device.has(sycl::aspect::ext_intel_device_info_uuid))
    for (const unsigned char byte : device.get_info<sycl::ext::intel::info::device::uuid>())
      identity += static_cast<char>(byte);
  // A compute slice has the name and the UUID of its tile.
  identity += std::to_string(device.get_info<sycl::info::device::max_compute_units>());
  return backendName(device) + ":" + typeName(device) + ":" +
         std::to_string(std::hash<std::string>()(identity));
}

/// "devices", then the key of each.
inline std::string listDevices() {
  std::string answer = "devices";
  for (const sycl::device &device : sycl::device::get_devices())
    answer += " " + keyOf(device);
  return answer;
}

inline std::string visibleWith(const std::string &selector, Environment environment = {}) {
  environment.emplace_back(selectorVariable, selector);
  return askChild(environment, listDevices);
}
