#include "compiler/compile.h"

#include "compiler/backend.h"
#include "compiler/cpu/cpu.h"
#include "compiler/cpu/stages.h"
#include "compiler/faults/inject.h"
#include "compiler/lowering/lowering.h"
#include "compiler/matrix/matrices.h"
#include "compiler/module/isolate.h"
#include "compiler/ptx/ptx.h"

#include <llvm/Bitcode/BitcodeReader.h>

using namespace llvm;

namespace emu {
namespace {

/// An access is checked even if nothing depends on it.
void simplifyKeepingLoads(Kernel &kernel, const Backend &backend, StringRef pipeline) {
  if (kernel.variant.checks)
    holdLoads(kernel);
  backend.run(kernel.module, pipeline);
  releaseLoads(kernel);
}

} // namespace

std::string compileKernel(std::string_view bitcode, const Request &request, LLVMContext &context) {
  Module &module = *cantFail(getLazyBitcodeModule({bitcode, "module"}, context)).release();
  const Backend backend(request.variant);
  backend.adopt(module);
  Kernel kernel{module, request.variant};
  try {
    isolate(kernel, request.kernel);
    lowerMatrices(kernel);
    prepareChecks(kernel);
    // At -O0, operands that have to be constants are still in variables.
    simplifyKeepingLoads(kernel, backend, "function(sroa,instsimplify,simplifycfg)");
    bindVariables(kernel);
    lowerBuiltins(kernel);
    injectFault(kernel);
    simplifyKeepingLoads(kernel, backend, "function(sroa)");
    const std::string code = request.variant.target == ptxTarget ? compileForPtx(kernel, backend)
                                                                 : compileForCpu(kernel, backend);
    return encode(kernel.code, code);
  } catch (const Unsupported &unsupported) {
    KernelCode refusal;
    refusal.unsupported = std::string("the kernel uses ") + unsupported.what();
    return encode(refusal, "");
  }
}

} // namespace emu
