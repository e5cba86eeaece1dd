// The names that --inject knows.
#pragma once

#include "compiler/faults/catalog.h"
#include "settings/settings.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace emu {

struct FaultName {
  std::string_view name;
  std::string_view description;
};

inline constexpr FaultName driverFaults[] = {
    // Kernel arguments
    {"union-truncated", "an aggregate argument keeps only its first four bytes"},
    {"argument-last-byte-lost", "the last byte of an aggregate argument arrives as zero"},
    {"argument-padding-cleared", "bytes 1 to 3 of an aggregate argument are taken for padding"},
    {"argument-tail-dropped", "an argument is cut down to a multiple of four bytes"},
    {"argument-large-truncated", "an argument loses what follows its first 1,024 bytes"},
    {"argument-high-half-lost", "an 8-byte value that is no USM pointer keeps its low 32 bits"},
    {"argument-stale", "an argument that was set before keeps its first value"},
    // USM
    {"copy-tail-dropped", "a copy leaves out the bytes after its last whole dword"},
    {"copy-device-to-device-dropped", "a copy between two device allocations does nothing"},
    {"copy-offset-ignored", "a copy into the middle of an allocation lands at its start"},
    {"copy-overrun", "a copy into USM is rounded up to whole dwords where they fit"},
    {"fill-pattern-truncated", "a fill repeats only the first four bytes of its pattern"},
    {"fill-last-element-dropped", "a fill leaves out its last element"},
    {"alignment-ignored", "an allocation is aligned to 256 bytes at most"},
    {"pointer-kind-wrong", "shared USM is reported as host USM"},
    {"pointer-interior-unknown",
     "a pointer into the middle of an allocation is reported as no USM"},
    {"prefetch-clobbers", "a prefetch zeroes the first byte of its range"},
    {"huge-allocation-wraps", "an allocation's size is taken modulo 4 GiB"},
    // Topology
    {"device-hidden", "the last of a driver's several devices is not listed"},
    {"devices-reversed", "a driver lists its devices in reverse"},
    {"driver-hidden", "the last of several drivers is not listed"},
    {"tile-duplicated", "a device lists its first tile in place of its last"},
    {"slice-hidden", "a tile with several compute slices reports one fewer"},
    // Level Zero
    {"stype-cleared", "the event-pool descriptor's stype is zero"},
    {"output-stype-cleared", "a query of kernel properties wipes the structure's stype"},
    {"pnext-cycle", "the extension chain of the event-pool descriptor loops back"},
    {"event-lost", "the event of a kernel is never signalled"},
    {"event-early", "the event of a kernel is signalled before the kernel runs"},
    {"wait-list-ignored", "a command does not wait for its events"},
    {"in-order-flag-dropped", "a list that was created in order lets its commands overlap"},
    {"list-barrier-dropped", "a barrier in a command list orders nothing"},
    {"event-destroy-fails", "the first zeEventDestroy fails, so that its event outlives the pool"},
    {"timer-resolution-truncated", "the timer's frequency is that of a tick in whole nanoseconds"},
    {"timestamps-swapped", "a kernel's start and end times change places"},
    {"device-lost", "the device is lost at the first launch"},
    {"launch-fails", "each launch is refused for want of device memory"},
    {"build-fails", "each module fails to build"},
    {"allocation-fails", "each allocation of device USM is refused"},
    {"event-pool-fails", "each event pool is refused for want of host memory"},
};

inline std::vector<FaultName> allFaults() {
  std::vector<FaultName> all(std::begin(driverFaults), std::end(driverFaults));
  for (const auto &fault : kernelFaults)
    all.push_back({fault.name, fault.description});
  return all;
}

/// Ends the process with status 2 if the settings name a fault that does not exist.
inline void requireKnownFault() {
  const std::string &name = settings().fault;
  if (!name.empty() && std::ranges::count(allFaults(), name, &FaultName::name) == 0)
    refuseUsage("--inject: no fault is called '" + name + "'; see sycl-emu --list-faults");
}

} // namespace emu
