// Where a kernel gives way to the other work-items, and where it stops for a finding.
#include "compiler/cpu/check_pass.h"
#include "compiler/debug/debugging.h"

#include <llvm/IR/DIBuilder.h>

using namespace llvm;

namespace emu {
namespace {

/// The debugger sees the address after a trap, which has to be on the same line.
void emitTrap(Emitter &emit) {
  emit.CreateIntrinsic(emit.getVoidTy(), Intrinsic::debugtrap, {});
  emit.callExternal("emu_stopped", emit.getVoidTy(), {});
}

/// Races are found when their work-items are gone. This function has nothing but a trap for each
/// access, which poses as that access.
void addLateStops(Kernel &kernel, const DISubprogram &own) {
  LLVMContext &context = kernel.module.getContext();
  Function *function = Function::Create(
      FunctionType::get(Type::getVoidTy(context), {Type::getInt32Ty(context)}, false),
      GlobalValue::ExternalLinkage, lateStopsName, kernel.module);
  function->setDoesNotThrow();
  DIBuilder builder(kernel.module, true, own.getUnit());
  DISubprogram *subprogram = builder.createFunction(
      own.getFile(), "after_the_launch", "", own.getFile(), 0, builder.createSubroutineType({}), 0,
      DINode::FlagArtificial, DISubprogram::SPFlagDefinition);
  builder.finalizeSubprogram(subprogram);
  function->setSubprogram(subprogram);

  Emitter emit(kernel, ReturnInst::Create(context, BasicBlock::Create(context, "", function)));
  DenseMap<const MDNode *, MDNode *> rebuilt;
  for (const auto [site, at] : enumerate(kernel.siteLocations)) {
    if (!at || site >= kernel.code.sites.size() || kernel.code.sites[site].privateBytes > 0 ||
        kernel.code.sites[site].kind > SiteKind::AtomicWrite)
      continue;
    emit.onlyIf(emit(function->getArg(0)).is(site), [&] {
      emit.SetCurrentDebugLocation(asInlinedInto(*subprogram, at, rebuilt));
      emitTrap(emit);
    });
  }
}

} // namespace

void pauseByCalling(Kernel &kernel) {
  if (!kernel.variant.debuggable)
    return;
  for (CallInst *pause : callsOf(*kernel.body, Primitive::Pause)) {
    kernel.code.pauses = true;
    Emitter emit(kernel, pause);
    emit.repeat([&] {
      return callHook(emit, "emu_pause", emit.getInt8Ty(), {pause->getArgOperand(0)}).isNot(0);
    });
    pause->eraseFromParent();
  }
}

void addDebuggerStops(Kernel &kernel) {
  if (!kernel.variant.debuggable)
    return;
  SmallVector<CallInst *> hookCalls;
  for (Function &hook : kernel.module)
    if (hook.isDeclaration() && hook.getName().starts_with("emu_"))
      for (User *user : hook.users())
        if (auto *call = dyn_cast<CallInst>(user))
          hookCalls.push_back(call);
  for (CallInst *call : hookCalls) {
    Emitter emit(kernel, call->getNextNode());
    emit.SetCurrentDebugLocation(call->getDebugLoc());
    emit.onlyIf(emit(emit.callExternal("emu_should_stop", emit.getInt8Ty(), {})).isNot(0),
                [&] { emitTrap(emit); });
  }
  if (const DISubprogram *own = kernel.body->getSubprogram();
      own && kernel.variant.has(CheckId::Races))
    addLateStops(kernel, *own);
  // A debugger cannot tell where a call through a stub leads.
  kernel.module.setRtLibUseGOT();
  for (Function &function : kernel.module)
    if (function.isDeclaration() && !function.isIntrinsic())
      function.addFnAttr(Attribute::NonLazyBind);
}

} // namespace emu
