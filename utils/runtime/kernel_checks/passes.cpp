// The compiler's half of each check, in the order in which they instrument a kernel.
#include "compiler/cpu/check_pass.h"

namespace emu {

namespace bounds {
extern const CheckPass pass;
}

llvm::ArrayRef<const CheckPass *> checkPasses() {
  static const std::array passes{&bounds::pass};
  return passes;
}

} // namespace emu
