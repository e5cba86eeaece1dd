// The runtime half of each check.
#include "engines/cpu/monitor.h"

namespace emu {

namespace bounds {
extern const KernelCheck check;
}

std::span<const KernelCheck *const> kernelChecks() {
  static const std::array checks{&bounds::check};
  return checks;
}

} // namespace emu
