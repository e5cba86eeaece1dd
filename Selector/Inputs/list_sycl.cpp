// Lists the devices of sycl::device::get_devices for `sycl-selector compare`.
#include "visible.hpp"

#include <suite/fork_server.hpp>

#include <iostream>

// libsycl prints its warnings to standard output, where they would pass for devices.
const int output = dup(STDOUT_FILENO);

std::vector<sycl::device> partsOf(const sycl::device &device) {
  using sycl::info::partition_property;
  try {
    return device.create_sub_devices<partition_property::partition_by_affinity_domain>(
        sycl::info::partition_affinity_domain::next_partitionable);
  } catch (const sycl::exception &) {
    return {};
  }
}

void list(const std::vector<sycl::device> &devices, const std::string &indent) {
  for (auto device = devices.begin(); device != devices.end(); ++device) {
    if (std::find(devices.begin(), device, *device) != device)
      continue;
    dprintf(output, "%s%s %s %s\n", indent.c_str(), backendName(*device).c_str(),
            typeName(*device).c_str(), device->get_info<sycl::info::device::name>().c_str());
    if (!std::getenv(selectorVariable) && indent.size() < 4)
      list(partsOf(*device), indent + "  ");
  }
}

int main() try {
  suite::serveSelectors();
  dup2(STDERR_FILENO, STDOUT_FILENO);
  list(sycl::device::get_devices(), "");
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
