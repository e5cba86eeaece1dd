#include "compiler/lowering/atomics.h"

#include "compiler/lowering/call.h"

using namespace llvm;

namespace emu {
namespace {

/// Relaxed, or else the strongest order: those in between cost the same on either engine.
AtomicOrdering orderOf(const Value *order) {
  const auto *known = dyn_cast<ConstantInt>(order);
  return known && (known->getZExtValue() & (semantics::acquiring | semantics::releasing)) == 0
             ? AtomicOrdering::Monotonic
             : AtomicOrdering::SequentiallyConsistent;
}

/// The instruction's pointer, with its real order and scope attached for the checks.
Value *atomicPointer(Call &call, unsigned failureOperand = 2) {
  if (!call.kernel.variant.checks)
    return call[0];
  return call.primitive(Primitive::Atomic, call[0].type(),
                        {call[0], call[1], call[2], call[failureOperand]});
}

Lowering update(AtomicRMWInst::BinOp operation) {
  return [operation](Call &call) -> Value * {
    Value *operand = call.size() > 3 ? call[3] : call(ConstantInt::get(call.type(), 1));
    return atomicUpdate(call, operation, atomicPointer(call), operand, orderOf(call[2]));
  };
}

Value *lowerAtomicStore(Call &call) {
  call.store(call[3].asInteger(), atomicPointer(call))->setAtomic(orderOf(call[2]));
  return nullptr;
}

Value *lowerCompareExchange(Call &call) {
  return atomicCompareExchange(call, atomicPointer(call, 3), call[5], call[4], orderOf(call[2]));
}

Value *lowerMemoryBarrier(Call &call) {
  const auto *scope = dyn_cast<ConstantInt>(&*call[0]);
  const auto *order = dyn_cast<ConstantInt>(&*call[1]);
  // On x86 only the first of these costs an instruction.
  const bool sequential =
      (!scope || static_cast<Scope>(scope->getZExtValue()) < Scope::WorkGroup) &&
      (!order || (order->getZExtValue() & semantics::sequential));
  FenceInst *fence = call.CreateFence(sequential ? AtomicOrdering::SequentiallyConsistent
                                                 : AtomicOrdering::AcquireRelease);
  // This is all that DPC++ makes of the barrier of a non-uniform group.
  if (scope == call.scopeValue(Scope::SubGroup) && order &&
      (order->getZExtValue() & semantics::sequential)) {
    call.kernel.wantsLockStep = true;
    fence->setSyncScopeID(SyncScope::SingleThread);
  }
  call.sync(SyncOrigin::Fence, Scope::WorkItem, call[0], call[1]);
  return nullptr;
}

} // namespace

Expr atomicLoad(Emitter &emit, Type *type, Value *pointer, AtomicOrdering order) {
  const Expr bits =
      emit.load(emit.getIntNTy(emit.kernel.layout().getTypeSizeInBits(type)), pointer);
  cast<LoadInst>(*bits).setAtomic(order);
  return bits.as(type);
}

Expr atomicUpdate(Emitter &emit, AtomicRMWInst::BinOp operation, Value *pointer, Value *operand,
                  AtomicOrdering order) {
  Value *value =
      AtomicRMWInst::isFPOperation(operation) ? emit(operand) : emit(operand).asInteger();
  return emit(emit.CreateAtomicRMW(operation, pointer, value, {}, order)).as(operand->getType());
}

Expr atomicCompareExchange(Emitter &emit, Value *pointer, Value *expected, Value *desired,
                           AtomicOrdering order) {
  Value *pair = emit.CreateAtomicCmpXchg(pointer, emit(expected).asInteger(),
                                         emit(desired).asInteger(), {}, order, order);
  return emit(emit.CreateExtractValue(pair, 0)).as(desired->getType());
}

bool isPartialBarrier(const FenceInst &fence) {
  return fence.getSyncScopeID() == SyncScope::SingleThread;
}

void addAtomics(Builtins &builtins) {
  builtins["AtomicLoad"] = [](Call &call) -> Value * {
    return atomicLoad(call, call.type(), atomicPointer(call), orderOf(call[2]));
  };
  builtins["AtomicStore"] = lowerAtomicStore;
  builtins["AtomicCompareExchange"] = lowerCompareExchange;
  builtins["AtomicCompareExchangeWeak"] = lowerCompareExchange;
  builtins["AtomicExchange"] = update(AtomicRMWInst::Xchg);
  builtins["AtomicIIncrement"] = builtins["AtomicIAdd"] = update(AtomicRMWInst::Add);
  builtins["AtomicIDecrement"] = builtins["AtomicISub"] = update(AtomicRMWInst::Sub);
  builtins["AtomicSMin"] = update(AtomicRMWInst::Min);
  builtins["AtomicSMax"] = update(AtomicRMWInst::Max);
  builtins["AtomicUMin"] = update(AtomicRMWInst::UMin);
  builtins["AtomicUMax"] = update(AtomicRMWInst::UMax);
  builtins["AtomicAnd"] = update(AtomicRMWInst::And);
  builtins["AtomicOr"] = update(AtomicRMWInst::Or);
  builtins["AtomicXor"] = update(AtomicRMWInst::Xor);
  builtins["AtomicFAddEXT"] = update(AtomicRMWInst::FAdd);
  builtins["AtomicFMinEXT"] = update(AtomicRMWInst::FMin);
  builtins["AtomicFMaxEXT"] = update(AtomicRMWInst::FMax);
  builtins["MemoryBarrier"] = lowerMemoryBarrier;
}

} // namespace emu
