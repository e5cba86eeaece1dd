// The primitives that are left at the end: most become calls of engines/cpu/hooks.cpp.
#include "compiler/cpu/check_pass.h"
#include "compiler/cpu/context.h"
#include "compiler/cpu/stages.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace emu {
namespace {

Value *lowerPrimitive(Emitter &emit, CallInst &call, Primitive primitive) {
  const auto operand = [&](unsigned i) { return emit(call.getArgOperand(i)); };
  switch (primitive) {
  case Primitive::Arguments: {
    const Expr block = contextPointer(emit, offsetof(GroupContext, arguments));
    const auto number = [&](std::uint64_t value) {
      return MDNode::get(emit.getContext(), ConstantAsMetadata::get(emit.getInt64(value)));
    };
    auto &load = cast<LoadInst>(*block);
    load.setMetadata(LLVMContext::MD_dereferenceable, number(emit.kernel.argumentBytes));
    load.setMetadata(LLVMContext::MD_align, number(8));
    return block;
  }
  case Primitive::LocalMemory:
    return contextPointer(emit, offsetof(GroupContext, localMemory));
  case Primitive::Object:
  case Primitive::StackVariable:
    return emit.CreateAddrSpaceCast(operand(0), call.getType());
  case Primitive::IsPrivate:
    return callHook(emit, "emu_is_private", emit.getInt8Ty(), {operand(0)}).isNot(0);
  case Primitive::Clock:
    return emit.CreateIntrinsic(call.getType(), Intrinsic::readcyclecounter, {});
  case Primitive::Print:
    return callHook(emit, "emu_print", call.getType(), {operand(0), operand(1), operand(2)});
  case Primitive::FailAssertion:
    return callHook(emit, "emu_fail_assertion", call.getType(), {operand(0)});
  case Primitive::Stop:
    failUnless(emit, "emu_stop", SmallVector<Value *>(call.args()));
    return nullptr;
  case Primitive::Check:
    return passOf(call).lower(emit, call);
  case Primitive::CheckArrival:
    emit.rarely(operand(1).isNot(operand(2)), [&] {
      failUnless(emit, "emu_fail_partial_barrier", {operand(0), operand(1), operand(2)});
    });
    return nullptr;
  default:
    return &call;
  }
}

Value *callEngine(Kernel &kernel, CallInst &hook) {
  SmallVector<Value *> operands{kernel.body->getArg(0)};
  append_range(operands, hook.args());
  CallInst *call =
      Emitter(kernel, &hook).callExternal(primitiveSuffix(hook), hook.getType(), operands);
  if (primitiveOf(&hook) == Primitive::Question)
    call->getCalledFunction()->copyAttributesFrom(hook.getCalledFunction());
  return call;
}

} // namespace

void lowerPrimitives(Kernel &kernel) {
  for (CallInst *call : allOf<CallInst>(*kernel.body))
    if (const std::optional<Primitive> primitive = primitiveOf(call)) {
      Emitter emit(kernel, call);
      if (Value *result = lowerPrimitive(emit, *call, *primitive); result != call)
        replace(call, result);
    }
  for (const Primitive kind : {Primitive::Hook, Primitive::Question})
    for (CallInst *call : callsOf(*kernel.body, kind))
      replace(call, callEngine(kernel, *call));
  for (CallInst *call : callsOf(*kernel.body, Primitive::Context))
    replace(call, kernel.body->getArg(0));
}

} // namespace emu
