#include "compiler/module/inliner.h"

#include "compiler/cpu/stages.h"
#include "compiler/debug/debugging.h"
#include "compiler/debug/source_names.h"
#include "compiler/esimd/invoke_simd.h"
#include "compiler/esimd/table.h"
#include "compiler/lowering/lowering.h"
#include "compiler/module/function_pointers.h"
#include "compiler/module/subroutines.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace emu {
namespace {

/// Up to this size a kernel is inlined whole, which gives the fastest code.
constexpr std::uint64_t maxInlinedKernel = 200'000;
/// In a larger one, a function of more than this that is called from several places stays one.
constexpr std::uint64_t maxRepeatedFunction = 1'000;
/// Far above any real kernel.
constexpr std::uint64_t maxInstructions = 4'000'000;

/// Drops what the source promised the optimiser. A faulty program breaks such promises, and should
/// then get a finding, not arbitrary behaviour.
void forgetPromises(Function &function) {
  for (llvm::Argument &argument : function.args())
    function.removeParamAttrs(
        argument.getArgNo(),
        AttributeMask().addAttribute(Attribute::NoAlias).addAttribute(Attribute::Dereferenceable));
  for (Instruction *instruction : allOf(function)) {
    instruction->dropDbgRecords();
    if (FastMathFlags kept; isa<FPMathOperator>(instruction)) {
      kept.setAllowContract(instruction->hasAllowContract());
      instruction->copyFastMathFlags(kept);
    }
    if (const auto *intrinsic = dyn_cast<IntrinsicInst>(instruction);
        intrinsic && intrinsic->isAssumeLikeIntrinsic()) {
      const bool passesOn = intrinsic->getIntrinsicID() == Intrinsic::ptr_annotation;
      replace(instruction,
              passesOn ? intrinsic->getArgOperand(0) : PoisonValue::get(intrinsic->getType()));
    }
  }
}

/// At -O0 a variable is reached through a cast to the generic space, which hides it from mem2reg.
void bypass(AddrSpaceCastInst &cast) {
  for (Use &use : make_early_inc_range(cast.uses()))
    if (auto *access = llvm::cast<Instruction>(use.getUser());
        isa<LoadInst, StoreInst>(access) && accessedPointers(*access)[0] == &use)
      use.set(cast.getPointerOperand());
  if (cast.use_empty())
    cast.eraseFromParent();
}

void promoteVariables(Function &function) {
  std::vector<AllocaInst *> variables = allOf<AllocaInst>(function);
  for (AllocaInst *variable : variables)
    for (User *user : to_vector(variable->users()))
      if (auto *cast = dyn_cast<AddrSpaceCastInst>(user))
        bypass(*cast);
  std::erase_if(variables, [](const AllocaInst *v) { return !isAllocaPromotable(v); });
  if (DominatorTree dominators; !variables.empty()) {
    dominators.recalculate(function);
    PromoteMemToReg(variables, dominators);
  }
}

/// The calls of functions that the module defines.
std::vector<CallInst *> callsWithin(Function &function) {
  std::vector<CallInst *> calls = allOf<CallInst>(function);
  std::erase_if(calls, [](const CallInst *call) {
    const Function *callee = call->getCalledFunction();
    return !callee || callee->isDeclaration() || overridesDefinition(callee->getName());
  });
  return calls;
}

void inlineCall(CallInst &call) {
  const StringRef name = call.getCalledFunction()->getName();
  InlineFunctionInfo unused;
  const InlineResult result =
      InlineFunction(call, unused, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
  if (!result.isSuccess())
    throw Unsupported("a call of " + demangle(name) +
                      " that cannot be inlined: " + result.getFailureReason());
}

class Inliner {
public:
  explicit Inliner(Kernel &kernel) : kernel(kernel) {}

  void run() {
    visit(*kernel.body);
    if (sizeOnceInlined(/*addSubroutines=*/false) > maxInlinedKernel &&
        sizeOnceInlined(/*addSubroutines=*/true) > maxInstructions)
      throw Unsupported("more than " + Twine(maxInstructions) + " instructions");
    for (Function *function : calleesFirst)
      flatten(*function);
    for (CallInst *call : addSubroutines(kernel, subroutines.getArrayRef()))
      inlineCall(*call);
  }

private:
  /// Each function is simplified once, and not at every call.
  void prepare(Function &function) {
    cantFail(function.materialize());
    for (Instruction &instruction : instructions(function))
      instruction.dropUnknownNonDebugMetadata();
    nameVariables(function);
    if (&function != kernel.body)
      showToChecks(kernel, function);
    markForDebugger(kernel, function);
    forgetPromises(function);
    promoteVariables(function);
    expandInvokeSimd(kernel, function);
    makeCallsDirect(kernel, function);
  }

  void visit(Function &function) {
    prepare(function);
    for (const CallInst *call : callsWithin(function)) {
      Function *callee = call->getCalledFunction();
      if (callCounts[callee]++ == 0)
        visit(*callee);
      else if (!calleesFirst.contains(callee)) // It closes a cycle.
        subroutines.insert(callee);
    }
    calleesFirst.insert(&function);
  }

  std::uint64_t sizeOnceInlined(bool addSubroutines) {
    DenseMap<const Function *, std::uint64_t> inlinedSizes;
    std::uint64_t total = 0;
    for (Function *function : calleesFirst) {
      std::uint64_t size = function->getInstructionCount();
      for (const CallInst *call : callsWithin(*function))
        size = SaturatingAdd(size, inlinedSizes.lookup(call->getCalledFunction()));
      if (addSubroutines && size > maxRepeatedFunction && callCounts.lookup(function) > 1)
        subroutines.insert(function);
      if (function == kernel.body || subroutines.contains(function))
        total = SaturatingAdd(total, size);
      else
        inlinedSizes[function] = size;
    }
    return total;
  }

  void flatten(Function &function) {
    for (CallInst *call : callsWithin(function))
      if (Function *callee = call->getCalledFunction(); subroutines.contains(callee))
        callSubroutine(kernel, *call, find(subroutines, callee) - subroutines.begin());
      else
        inlineCall(*call);
    loopOverLanes(function);
  }

  Kernel &kernel;
  SetVector<Function *> calleesFirst, subroutines;
  DenseMap<const Function *, unsigned> callCounts;
};

} // namespace

void inlineCalls(Kernel &kernel) { Inliner(kernel).run(); }

} // namespace emu
