// The names that --inject knows.
#pragma once

#include "compiler/faults/catalog.h"
#include "settings/settings.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace emu {

inline constexpr FaultName driverFaults[] = {
    // Kernel arguments
    {"union-truncated", "an aggregate argument keeps only its first four bytes"},
    {"argument-last-byte-lost", "the last byte of an aggregate argument arrives as zero"},
    {"argument-padding-cleared", "bytes 1 to 3 of an aggregate argument are taken for padding"},
    {"argument-tail-dropped", "an argument is cut down to a multiple of four bytes"},
    {"argument-large-truncated", "an argument loses what follows its first 1,024 bytes"},
    {"argument-high-half-lost", "an 8-byte value that is no USM pointer keeps its low 32 bits"},
    {"argument-stale", "an argument that was set before keeps its first value"},
    {"argument-pointer-indirect", "a kernel gets the address of a pointer, not the pointer",
     "unified-runtime@86e2fb37b1"},
    // Launches and modules
    {"global-offset-ignored", "a launch's global offset is not added to its ids",
     "celerity/SimSYCL#29"},
    {"global-offset-stale", "a kernel keeps the first global offset that it was given",
     "pocl@a2ec5b48c7"},
    {"local-size-stale", "a local accessor keeps the size of its kernel's first launch",
     "compute-runtime@9aa4880dd5"},
    {"suggested-group-too-large", "the suggested work-group size ignores the largest one",
     "compute-runtime@828d6bafa7"},
    {"spec-constants-dropped", "specialization constants keep their defaults",
     "SPIRV-LLVM-Translator@de22867929"},
    {"spec-constants-shifted", "each specialization constant takes its neighbour's value",
     "intel/llvm#4819"},
    {"variable-of-other-module", "the host's copies miss a device global that lies in a module",
     "unified-runtime@bb93a8f183"},
    // USM
    {"copy-tail-dropped", "a copy leaves out the bytes after its last whole dword"},
    {"copy-device-to-device-dropped", "a copy between two device allocations does nothing"},
    {"copy-offset-ignored", "a copy into the middle of an allocation lands at its start"},
    {"copy-overrun", "a copy into USM is rounded up to whole dwords where they fit"},
    {"fill-pattern-truncated", "a fill repeats only the first four bytes of its pattern"},
    {"fill-last-element-dropped", "a fill leaves out its last element"},
    {"copy-host-pointer-aligned", "a copy from plain memory starts at the dword below its source",
     "compute-runtime@78f8f9ce19"},
    {"region-source-pitch-inferred", "a 2-D copy takes its width for the pitch of its source",
     "intel/llvm#3563"},
    {"region-target-pitch-aligned", "a 2-D copy rounds the pitch of its target down to dwords",
     "compute-runtime@48dc0a823d"},
    {"region-origin-z-ignored", "a 3-D copy starts at the first slice",
     "compute-runtime@8922ccaaa5"},
    {"region-slice-overwritten", "a 3-D copy runs on to the last row of each slice",
     "compute-runtime@6ea83f322d"},
    {"fill-byte-taken-for-int", "a memset repeats the four bytes of an int",
     "compute-runtime@6d910165a2"},
    {"fill-one-element-refused", "a fill of exactly one element fails",
     "unified-runtime@5491316528"},
    {"fill-start-aligned", "a fill starts at the dword below its target",
     "compute-runtime@67462c4356"},
    {"fill-wide-pattern-refused", "a fill with more than 16 bytes of pattern fails",
     "compute-runtime@b4f018135d"},
    {"fill-size-scaled", "a fill of 16-bit elements takes its bytes for elements",
     "unified-runtime@385cd05b79"},
    {"alignment-zero-refused", "an allocation with the default alignment fails",
     "unified-runtime@60c9791acd"},
    {"pointer-plain-taken-for-usm", "plain host memory is reported as host USM",
     "unified-runtime@39741b3f66"},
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
    {"device-uuid-unset", "every device has the same UUID", "compute-runtime@6c17224fa9"},
    // Level Zero
    {"stype-cleared", "the event-pool descriptor's stype is zero"},
    {"output-stype-cleared", "a query of kernel properties wipes the structure's stype"},
    {"pnext-cycle", "the extension chain of the event-pool descriptor loops back"},
    {"event-lost", "the event of a kernel is never signalled"},
    {"event-early", "the event of a kernel is signalled before the kernel runs"},
    {"wait-list-ignored", "a command does not wait for its events"},
    {"in-order-flag-dropped", "a list that was created in order lets its commands overlap"},
    {"list-barrier-dropped", "a barrier in a command list orders nothing"},
    {"copy-wait-list-ignored", "a copy does not wait for its events", "unified-runtime@9afe170101"},
    {"barrier-wait-list-ignored", "a barrier or a wait ignores its events, but a launch does not",
     "unified-runtime@96f66e0f23"},
    {"wait-list-truncated", "a launch waits only for the first of its events",
     "unified-runtime@be80d5c07a"},
    {"signal-command-dropped", "the event of a prefetch, an advice or a wait is not signalled",
     "unified-runtime@cd3e6ecf7f"},
    {"list-wait-returns-early", "only the host's first wait for a command list waits",
     "compute-runtime@d688a12f3c"},
    {"event-destroy-fails", "the first zeEventDestroy fails, so that its event outlives the pool"},
    {"timer-resolution-truncated", "the timer's frequency is that of a tick in whole nanoseconds"},
    {"timestamps-swapped", "a kernel's start and end times change places"},
    {"timestamps-stale", "every event reports the times of the first one",
     "unified-runtime@8840488c1d"},
    {"timestamps-truncated", "an event's times have fewer valid bits than the device says",
     "compute-runtime@92a4f9df1a"},
    {"device-lost", "the device is lost at the first launch"},
    {"launch-fails", "each launch is refused for want of device memory"},
    {"build-fails", "each module fails to build"},
    {"allocation-fails", "each allocation of device USM is refused"},
    {"event-pool-fails", "each event pool is refused for want of host memory"},
};

inline std::vector<FaultName> allFaults() {
  std::vector<FaultName> all(std::begin(driverFaults), std::end(driverFaults));
  all.insert(all.end(), kernelFaults.begin(), kernelFaults.end());
  return all;
}

inline bool namesMutant(std::string_view name) {
  return name.starts_with("mutant-") || name.starts_with("tripwire-");
}

/// Ends the process with status 2 if the settings name a fault that does not exist.
inline void requireKnownFault() {
  const std::string &name = settings().fault;
  if (!name.empty() && !namesMutant(name) &&
      std::ranges::count(allFaults(), name, &FaultName::name) == 0)
    refuseUsage("--inject: no fault is called '" + name + "'; see sycl-emu --list-faults");
}

} // namespace emu
