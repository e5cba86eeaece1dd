#include "compiler/module/function_pointers.h"

#include "compiler/emitter.h"

#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace emu {
namespace {

constexpr StringLiteral targetAttribute = "emu.pointer-target";

void chooseAmongTargets(Kernel &kernel, CallInst &call) {
  BasicBlock *before = call.getParent(), *after = before->splitBasicBlock(&call);
  PHINode *result =
      call.use_empty() ? nullptr : Emitter(kernel, &call).CreatePHI(call.getType(), 2);
  const auto addWay = [&](function_ref<Value *(Emitter &)> body) {
    BasicBlock *way = BasicBlock::Create(call.getContext(), "", before->getParent(), after);
    Emitter emit(kernel, BranchInst::Create(after, way));
    emit.SetCurrentDebugLocation(call.getDebugLoc());
    if (Value *value = body(emit); result)
      result->addIncoming(value, way);
    return way;
  };

  Instruction *jump = before->getTerminator();
  Emitter emit(kernel, jump);
  const Expr address = emit.addressOf(call.getCalledOperand());
  SwitchInst *choice =
      emit.CreateSwitch(address, addWay([&](Emitter &wild) -> Value * {
                          wild.stop(StopReason::WildCall, address);
                          return result ? Constant::getNullValue(call.getType()) : nullptr;
                        }));
  jump->eraseFromParent();
  for (Function &target : kernel.module)
    if (target.hasFnAttribute(targetAttribute) &&
        target.getFunctionType() == call.getFunctionType())
      choice->addCase(
          ConstantInt::get(Type::getInt64Ty(call.getContext()), functionAddress(target)),
          addWay([&](Emitter &direct) {
            auto *twin = cast<CallInst>(direct.Insert(call.clone()));
            twin->setCalledOperand(&target);
            return twin;
          }));
  replace(&call, result);
}

} // namespace

std::uint64_t functionAddress(const Function &function) {
  // In a pointer to a member function, an odd number would mean a virtual one.
  return functionTag | (xxh3_64bits(function.getName()) & ~functionTagMask & ~15ULL);
}

void markPointerTargets(Module &module) {
  for (Function &function : module) {
    // Another module may hold the address of an exported one, as DPC++'s tables of virtual
    // functions do. Its device libraries export hundreds, under reserved names.
    const bool isExported = !function.hasLocalLinkage() && !function.getName().starts_with("__");
    if (!function.isDeclaration() && function.getCallingConv() != CallingConv::SPIR_KERNEL &&
        (isExported || function.hasAddressTaken()))
      function.addFnAttr(targetAttribute);
  }
}

void makeCallsDirect(Kernel &kernel, Function &function) {
  for (CallInst *call : allOf<CallInst>(function)) {
    if (call->isInlineAsm())
      throw Unsupported("inline assembly");
    auto *callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCasts());
    if (callee && (callee->isDeclaration() || callee->getFunctionType() == call->getFunctionType()))
      call->setCalledOperand(callee);
    else
      chooseAmongTargets(kernel, *call);
  }
}

void bindFunctions(Module &module) {
  for (Function &function : module) {
    if (!function.hasAddressTaken())
      continue;
    const auto addressAs = [&](Type *type) {
      return ConstantExpr::getIntToPtr(
          ConstantInt::get(Type::getInt64Ty(module.getContext()), functionAddress(function)), type);
    };
    // LLVM would not fold such a cast of a number.
    for (User *user : to_vector(function.users()))
      if (isa<ConstantExpr>(user) && isa<AddrSpaceCastOperator>(user))
        user->replaceAllUsesWith(addressAs(user->getType()));
    function.replaceUsesWithIf(addressAs(function.getType()), [](const Use &use) {
      const auto *call = dyn_cast<CallInst>(use.getUser());
      return !call || !call->isCallee(&use);
    });
  }
}

} // namespace emu
