// Indices run across all the platforms of a backend. A dot exposes the tiles of a card, and a
// second dot the compute slices of a tile, as root devices with no parent (intel/llvm,
// sycl/doc/EnvironmentVariables.md). The machines are made up, so each answer is known beforehand.
//
// REQUIRES: emulator
// RUN: %{build} -o %t.out
// RUN: %{run-unfiltered-devices} %t.out

#include "Inputs/roots.hpp"

bool hasParent(const sycl::device &device) {
  try {
    (void)device.get_info<sycl::info::device::parent_device>();
    return true;
  } catch (const sycl::exception &) {
    return false;
  }
}

/// The emulator names a device after its place: driver, card, and tile if it is one.
std::string listPlaces() {
  std::multiset<std::string> places;
  for (const sycl::device &device : sycl::device::get_devices())
    for (const std::string &word : words(device.get_info<sycl::info::device::name>()))
      if (word.find('.') != std::string::npos)
        places.insert(word + (hasParent(device) ? "(with-a-parent)" : ""));
  std::string answer;
  for (const std::string &place : places)
    answer += (answer.empty() ? "" : " ") + place;
  return answer;
}

std::string countUuids() {
  std::set<std::array<unsigned char, 16>> uuids;
  for (const sycl::device &device : sycl::device::get_devices())
    uuids.insert(device.get_info<sycl::ext::intel::info::device::uuid>());
  return std::to_string(uuids.size());
}

struct Machine {
  std::string name, topology, hierarchy;

  void expect(suite::Cases &cases, const std::string &selector, const std::string &places) const {
    cases.run(name + "/" + selector, [&](suite::Case &c) {
      for (const std::string preload : {"1", "0"})
        c.equal("with UR_LOADER_PRELOAD_FILTER=" + preload,
                askChild({{selectorVariable, selector},
                          {"SYCL_EMU_TOPOLOGY", topology},
                          {"ZE_FLAT_DEVICE_HIERARCHY", hierarchy},
                          {"UR_LOADER_PRELOAD_FILTER", preload},
                          {"SYCL_PI_LEVEL_ZERO_EXPOSE_CSLICE_IN_AFFINITY_PARTITIONING", "1"},
                          // The real OpenCL drivers play no part, and are slow to start.
                          {"OCL_ICD_VENDORS", "/dev/null"}},
                         listPlaces),
                places);
    });
  }
};

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const Machine platforms{"two-platforms", "drivers=2,devices=2", "COMPOSITE"};
  platforms.expect(cases, "level_zero:*", "0.0 0.1 1.0 1.1");
  platforms.expect(cases, "level_zero:0", "0.0");
  platforms.expect(cases, "level_zero:1", "0.1");
  platforms.expect(cases, "level_zero:2", "1.0");
  platforms.expect(cases, "level_zero:3,0", "0.0 1.1");
  platforms.expect(cases, "!level_zero:0", "0.1 1.0 1.1");
  platforms.expect(cases, "level_zero:*;!level_zero:3", "0.0 0.1 1.0");

  const Machine cards{"cards", "devices=2,tiles=2,slices=3", "COMPOSITE"};
  cards.expect(cases, "level_zero:gpu", "0.0 0.1");
  cards.expect(cases, "level_zero:*.*", "0.0.0 0.0.1 0.1.0 0.1.1");
  cards.expect(cases, "level_zero:1.*", "0.1.0 0.1.1");
  cards.expect(cases, "level_zero:1.0", "0.1.0");
  cards.expect(cases, "level_zero:0,*.*", "0.0 0.0.0 0.0.1 0.1.0 0.1.1");
  cards.expect(cases, "level_zero:*.*;!level_zero:0.1", "0.0.0 0.1.0 0.1.1");
  // A compute slice has the name of its tile.
  cards.expect(cases, "level_zero:0.1.*", "0.0.1 0.0.1 0.0.1");
  cards.expect(cases, "level_zero:1.0.2", "0.1.0");

  const Machine flat{"flat", "devices=2,tiles=2", "FLAT"};
  flat.expect(cases, "level_zero:*", "0.0.0 0.0.1 0.1.0 0.1.1");
  flat.expect(cases, "level_zero:2", "0.1.0");

  // Programs tell devices apart by these (sycl_ext_intel_device_info).
  cases.run("different-uuids", [](suite::Case &c) {
    const Environment machine = {{selectorVariable, "level_zero:*"},
                                 {"SYCL_EMU_TOPOLOGY", "drivers=2,devices=2"},
                                 {"OCL_ICD_VENDORS", "/dev/null"}};
    c.equal("UUIDs of four devices", askChild(machine, countUuids), "4");
  });
  return cases.finish();
}
