#include "compiler/ptx/ptx.h"

#include "compiler/ptx/stages.h"

#include <llvm/IR/DebugInfo.h>

namespace emu {

std::string compileForPtx(Kernel &kernel, const Backend &backend) {
  backend.run(kernel.module, "function(adce,early-cse,simplifycfg)");
  llvm::StripDebugInfo(kernel.module);
  useGenericAddresses(kernel);
  lowerForGpu(kernel);
  linkLibdevice(kernel);
  // The GPU's driver optimises the PTX again.
  backend.run(kernel.module, "function(nvvm-reflect,sroa,early-cse,instcombine<no-verify-fixpoint>,"
                             "simplifycfg),globaldce");
  spellOutOrdering(kernel);
  pinLargeLoads(kernel);
  verify(kernel.module, "for the GPU");
  return backend.emit(kernel.module);
}

} // namespace emu
