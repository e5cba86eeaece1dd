// What the files of faults share.
#pragma once

#include "api/dispatch.h"

#include <array>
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
std::span<const Fault> orderingFaults();

inline std::array<std::span<const Fault>, 5> allDriverFaults() {
  return {argumentFaults(), memoryFaults(), topologyFaults(), protocolFaults(), orderingFaults()};
}

/// Replaces an entry point with `wrapper(original, arguments...)`. The wrapper is a lambda without
/// captures, and runs without the driver's lock.
template <typename Wrapper, typename... Parameters>
void wrap(ze_result_t (*&slot)(Parameters...), Wrapper) {
  static ze_result_t (*original)(Parameters...);
  original = slot;
  slot = [](Parameters... arguments) -> ze_result_t { return Wrapper()(original, arguments...); };
}

} // namespace emu
