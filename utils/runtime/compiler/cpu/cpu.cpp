#include "compiler/cpu/cpu.h"

#include "compiler/cpu/context.h"
#include "compiler/cpu/stages.h"
#include "compiler/debug/debugging.h"
#include "compiler/lowering/reconvergence.h"
#include "compiler/roots.h"

#include <llvm/IR/DebugInfo.h>

using namespace llvm;

namespace emu {
namespace {

/// LLVM's time grows faster than its input. Past these sizes the optimiser, or just the optimising
/// code generator, would take many seconds.
constexpr unsigned maxOptimisedInstructions = 40'000;
constexpr unsigned maxOptimisedBlocks = 2'000;

constexpr StringLiteral simplify = "function(sroa,early-cse<memssa>,"
                                   "instcombine<no-verify-fixpoint>,simplifycfg)";
constexpr StringLiteral simplifyLoops =
    "function(loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion,loop-unroll-full))";

void markArgumentsInvariant(Kernel &kernel) {
  for (LoadInst *load : allOf<LoadInst>(*kernel.body))
    if (const Value *root = rootOf(load->getPointerOperand());
        root && primitiveOf(root) == Primitive::Arguments)
      markInvariant(*load);
}

void useWholeRegisters(Function &function) {
  function.addFnAttr("prefer-vector-width", "512");
  function.addFnAttr(Attribute::NullPointerIsValid);
  function.setDoesNotThrow();
}

/// A kernel that streams sycl::vec values gains nothing from having them taken apart.
bool isVectorCodeAlready(Kernel &kernel) {
  const auto movesVector = [](Instruction &access) {
    return isa<LoadInst, StoreInst>(access) && getLoadStoreType(&access)->isVectorTy() &&
           !access.hasMetadata(LLVMContext::MD_invariant_load);
  };
  const auto gainsFromLanes = [](const Instruction &step) {
    return isa<ExtractElementInst>(step) ||
           is_contained({Primitive::Barrier, Primitive::Shuffle, Primitive::Math},
                        primitiveOf(&step));
  };
  return any_of(instructions(kernel.body), movesVector) &&
         none_of(instructions(kernel.body), gainsFromLanes);
}

/// Lanes in lock-step cannot wait on one another, and would each need a stack.
bool allowsWidening(const Kernel &kernel) {
  return !kernel.hasEsimd && !kernel.code.polls && !kernel.code.reconverges &&
         kernel.code.stackBytes == 0;
}

void instrument(Kernel &kernel, const Backend &backend) {
  markArgumentsInvariant(kernel);
  backend.run(kernel.module, "function(loop-simplify)");
  const Marks marks = markAccesses(kernel);
  insertPauses(kernel);
  insertChecks(kernel, marks);
  if (kernel.variant.seeded)
    insertYields(kernel, marks);
  eraseMarks(kernel);
  removeTraps(kernel);
  backend.run(kernel.module, "function(sroa,adce,early-cse,simplifycfg)");
  markLocalAtomics(kernel);
  if (!kernel.variant.debuggable)
    StripDebugInfo(kernel.module);
}

void optimise(Kernel &kernel, const Backend &backend) {
  const auto run = [&](StringRef pipeline) { backend.run(kernel.module, pipeline); };
  run(simplify);
  run(simplifyLoops);
  run(simplify);
  dropProvenChecks(kernel);
  run("function(dce,sroa)");
  const bool wanted =
      allowsWidening(kernel) &&
      (kernel.wantsLockStep || (kernel.variant.widened && !isVectorCodeAlready(kernel)));
  if (wanted)
    backend.scalarise(*kernel.body);
  if (wanted && canWiden(kernel))
    kernel.code.width = kernel.code.subGroupSize;
  else if (needsLockStep(kernel))
    throw CannotWiden();
  mapToThreads(kernel);
  if (kernel.code.width > 1) {
    interleavePrivateArrays(kernel);
    run("function(mem2reg,early-cse,instsimplify,lower-switch,mergereturn,loop-simplify,lcssa)");
    widen(kernel);
  }
  lowerLocalAtomics(kernel);
  run("default<O2>");
  dropProvenChecks(kernel);
  run("function(dce,sroa,lcssa)");
}

} // namespace

std::string compileForCpu(Kernel &kernel, const Backend &backend) {
  useWholeRegisters(*kernel.body);
  instrument(kernel, backend);
  if ((kernel.wantsLockStep || kernel.variant.optimised) && !kernel.variant.debuggable &&
      kernel.body->getInstructionCount() <= maxOptimisedInstructions) {
    optimise(kernel, backend);
  } else if (needsLockStep(kernel)) {
    throw CannotWiden();
  } else {
    mapToThreads(kernel);
    lowerLocalAtomics(kernel);
    backend.run(kernel.module, "function(sroa,adce)");
  }
  if (kernel.variant.checks)
    untagAccesses(kernel);
  pauseByCalling(kernel);
  buildEntry(kernel);
  useWholeRegisters(*kernel.body);
  lowerMathCalls(kernel);
  lowerPrimitives(kernel);
  backend.run(kernel.module, kernel.variant.optimised
                                 ? "function(early-cse<memssa>,instcombine<no-verify-fixpoint>,"
                                   "simplifycfg,loop-mssa(licm),early-cse<memssa>,sink)"
                                 : "function(early-cse)");
  if (kernel.variant.optimised)
    lowerSlowVectors(kernel);
  padOddVectors(kernel);
  describeForDebugger(kernel);
  addDebuggerStops(kernel);
  verify(kernel.module, "for the CPU");
  const bool worthIt = kernel.variant.optimised && kernel.body->size() <= maxOptimisedBlocks;
  const Backend generator({.target = kernel.variant.target, .optimised = worthIt});
  return makeImage(kernel, generator.emit(kernel.module));
}

} // namespace emu
