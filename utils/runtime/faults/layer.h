// What the files of faults share.
#pragma once

#include "api/dispatch.h"

#include <span>
#include <string_view>

namespace emu {

struct Fault {
  std::string_view name;
  void (*plant)(Dispatch &table);
};

std::span<const Fault> argumentFaults();
std::span<const Fault> memoryFaults();
std::span<const Fault> topologyFaults();
std::span<const Fault> protocolFaults();

/// Replaces an entry point with `wrapper(original, arguments...)`. The wrapper is a lambda without
/// captures, and runs without the driver's lock.
template <typename Wrapper, typename... Parameters>
void wrap(ze_result_t (*&slot)(Parameters...), Wrapper) {
  static ze_result_t (*original)(Parameters...);
  original = slot;
  slot = [](Parameters... arguments) -> ze_result_t { return Wrapper()(original, arguments...); };
}

/// The entry points without any fault, for a wrapper that needs other calls than its own.
inline constinit Dispatch soundCalls = {};

} // namespace emu
