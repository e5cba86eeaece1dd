// The compiler's half of each check, in the order in which they instrument a kernel.
#include "compiler/cpu/check_pass.h"

namespace emu {

namespace uninitialised {
extern const CheckPass pass;
}
namespace races {
extern const CheckPass pass;
}
namespace undefined_behaviour {
extern const CheckPass pass;
}
namespace bounds {
extern const CheckPass pass;
}

llvm::ArrayRef<const CheckPass *> checkPasses() {
  static const std::array passes{&uninitialised::pass, &undefined_behaviour::pass, &bounds::pass,
                                 &races::pass};
  return passes;
}

} // namespace emu
