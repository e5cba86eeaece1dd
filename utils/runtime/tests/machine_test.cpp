// Topologies, as ZE_FLAT_DEVICE_HIERARCHY and ZE_AFFINITY_MASK show them.
#include "core/device.h"

#include <gtest/gtest.h>

namespace emu {
namespace {

/// Such as "0.0(0.0.0^ 0.0.1^)": driver, card and tile; ^ marks a sub-device.
std::string describe(const Objects &objects, const std::vector<ze_device_handle_t> &handles) {
  std::string text;
  for (const auto handle : handles) {
    const auto device = objects.get<Device>(handle);
    text += (text.empty() ? "" : " ") + std::to_string(device->driverIndex) + "." +
            std::to_string(device->cardIndex) +
            (device->tileIndex ? "." + std::to_string(*device->tileIndex) : "") +
            (device->root ? "^" : "");
    if (!device->subDevices.empty())
      text += "(" + describe(objects, device->subDevices) + ")";
  }
  return text;
}

std::string machine(const char *spec, const char *hierarchy = "", const char *mask = "") {
  Objects objects;
  std::vector<ze_device_handle_t> all;
  for (const auto driver : createDrivers(objects, parseTopology(spec), hierarchy, mask))
    for (const auto device : objects.get<Driver>(driver)->devices)
      all.push_back(device);
  return describe(objects, all);
}

TEST(Topology, Drivers) {
  EXPECT_EQ(machine("drivers=2"), "0.0 1.0");
  EXPECT_EQ(machine(" devices = 2 ; tiles=2, fp64=0\r\n"), "0.0 0.1 1.0.0 1.0.1");
}

TEST(Topology, Hierarchies) {
  EXPECT_EQ(machine("tiles=2", "FLAT"), "0.0.0 0.0.1");
  EXPECT_EQ(machine("tiles=2", "COMPOSITE"), "0.0(0.0.0^ 0.0.1^)");
  EXPECT_EQ(machine("tiles=2", "COMBINED"), "0.0.0^ 0.0.1^");
}

TEST(Topology, AffinityMask) {
  const char *spec = "devices=2,tiles=3";
  EXPECT_EQ(machine(spec, "FLAT", "4,1,9"), "0.0.1 0.1.1");
  EXPECT_EQ(machine(spec, "FLAT", "0.1"), "");
  EXPECT_EQ(machine(spec, "COMPOSITE", "1"), "0.1(0.1.0^ 0.1.1^ 0.1.2^)");
  EXPECT_EQ(machine(spec, "COMPOSITE", "0.0,0.2,1.1"), "0.0(0.0.0^ 0.0.2^) 0.1.1");
}

TEST(Topology, BadSpecs) {
  for (const char *spec :
       {"", "devices", "devices=", "devices=0", "devices=65", "devices=2x", "devices=-1", "gpus=2",
        "gpu=a100", "gpu=", "api=2", "tiles=2,tiles=2", "tiles=2,", "drivers=8;fp64=0"})
    EXPECT_THROW(parseTopology(spec), std::invalid_argument) << spec;
}

} // namespace
} // namespace emu
