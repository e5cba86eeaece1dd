#include "compiler/compile.h"

#include "compiler/backend.h"
#include "compiler/cpu/cpu.h"
#include "compiler/cpu/stages.h"
#include "compiler/debug/debugging.h"
#include "compiler/faults/inject.h"
#include "compiler/lowering/lowering.h"
#include "compiler/lowering/reconvergence.h"
#include "compiler/lowering/stack.h"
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

std::string compile(std::string_view bitcode, const Request &request, LLVMContext &context,
                    bool mustReconverge) {
  Module &module = *cantFail(getLazyBitcodeModule({bitcode, "module"}, context)).release();
  const Backend backend(request.variant);
  backend.adopt(module);
  Kernel kernel{module, request.variant};
  const bool forGpu = request.variant.target == ptxTarget;
  isolate(kernel, request.kernel);
  markKernelForDebugger(kernel);
  lowerMatrices(kernel);
  prepareChecks(kernel);
  // At -O0, operands that have to be constants are still in variables.
  simplifyKeepingLoads(kernel, backend, "function(sroa,instsimplify,simplifycfg)");
  bindVariables(kernel);
  injectSourceFault(kernel);
  lowerBuiltins(kernel);
  injectFault(kernel);
  if (mustReconverge || (forGpu && needsLockStep(kernel)))
    reconverge(kernel, backend);
  lowerStack(kernel);
  simplifyKeepingLoads(kernel, backend, "function(sroa)");
  const std::string code = forGpu ? compileForPtx(kernel, backend) : compileForCpu(kernel, backend);
  return encode(kernel.code, code);
}

} // namespace

std::string compileKernel(std::string_view bitcode, const Request &request, LLVMContext &context) {
  try {
    try {
      return compile(bitcode, request, context, /*mustReconverge=*/false);
    } catch (const CannotWiden &) {
      return compile(bitcode, request, context, /*mustReconverge=*/true);
    }
  } catch (const Unsupported &unsupported) {
    KernelCode refusal;
    refusal.unsupported = std::string("the kernel uses ") + unsupported.what();
    return encode(refusal, "");
  }
}

} // namespace emu
