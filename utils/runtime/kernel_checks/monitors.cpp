// The runtime half of each check.
#include "engines/cpu/monitor.h"

namespace emu {

namespace uninitialised {
extern const KernelCheck check;
}
namespace races {
extern const KernelCheck check;
}
namespace undefined_behaviour {
extern const KernelCheck check;
}
namespace images {
extern const KernelCheck check;
}
namespace bounds {
extern const KernelCheck check;
}

std::span<const KernelCheck *const> kernelChecks() {
  static const std::array checks{&uninitialised::check, &undefined_behaviour::check, &bounds::check,
                                 &races::check, &images::check};
  return checks;
}

} // namespace emu
