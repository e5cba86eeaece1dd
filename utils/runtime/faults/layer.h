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
std::span<const Fault> transferFaults();
std::span<const Fault> launchFaults();

inline auto allDriverFaults() {
  return std::array{argumentFaults(), memoryFaults(),   topologyFaults(), protocolFaults(),
                    orderingFaults(), transferFaults(), launchFaults()};
}

/// The one that the settings name.
void plantMutant(Dispatch &table);

/// For faults that keep a first value. Whether this is the first question about the handle's slot.
bool isFirstTime(const void *handle, std::uint32_t slot);

/// Replaces an entry point with `wrapper(original, arguments...)`. The wrapper is a lambda without
/// captures, and runs without the driver's lock.
template <typename Wrapper, typename... Parameters>
void wrap(ze_result_t (*&slot)(Parameters...), Wrapper) {
  static ze_result_t (*original)(Parameters...);
  original = slot;
  slot = [](Parameters... arguments) -> ze_result_t { return Wrapper()(original, arguments...); };
}

} // namespace emu
