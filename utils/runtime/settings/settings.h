// sycl-emu's options. They reach the driver through the environment.
#pragma once

#include "settings/checks.h"
#include "settings/suppressions.h"
#include "settings/topology.h"

#include <cstdint>
#include <optional>
#include <string>

namespace emu {

namespace variable {
inline constexpr const char *seed = "SYCL_EMU_SEED";
inline constexpr const char *checks = "SYCL_EMU_CHECKS";
inline constexpr const char *suppress = "SYCL_EMU_SUPPRESS";
inline constexpr const char *topology = "SYCL_EMU_TOPOLOGY";
inline constexpr const char *inject = "SYCL_EMU_INJECT";
inline constexpr const char *engine = "SYCL_EMU_ENGINE";
inline constexpr const char *allDevices = "SYCL_EMU_ALL_DEVICES";
inline constexpr const char *findings = "SYCL_EMU_FINDINGS";
inline constexpr const char *leaksAreErrors = "SYCL_EMU_LEAKS_ARE_ERRORS";
inline constexpr const char *trace = "SYCL_EMU_TRACE";
inline constexpr const char *debugKernels = "SYCL_EMU_DEBUG_KERNELS";
} // namespace variable

struct Settings {
  std::optional<std::uint64_t> seed;
  Checks checks;
  std::vector<Suppression> suppressions;
  bool leaksAreErrors = false;
  bool cuda = false;
  Topology topology = {DriverShape()};
  std::string fault;
  double faultProbability = 1;
  std::string findingsFile;
  bool trace = false;
  std::optional<bool> debugKernels; ///< Unset: if a debugger has started the program.
};

/// Empty when the variable is not set.
std::string environmentValue(const char *name);

/// Read from the environment on first use. A bad value ends the process with status 2.
const Settings &settings();

/// Prints the message and ends the process with status 2.
[[noreturn]] void refuseUsage(const std::string &message);

} // namespace emu
