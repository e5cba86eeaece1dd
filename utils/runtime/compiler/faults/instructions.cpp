// Faults that rewrite the atomics and barriers of a lowered kernel.
#include "compiler/faults/fault.h"
#include "compiler/lowering/atomics.h"

using namespace llvm;

namespace emu {
namespace {

using Update = AtomicRMWInst;

Fault onUpdate(Update::BinOp operation, void (*plant)(Emitter &, Update &)) {
  return [=](Emitter &emit, Instruction &instruction) {
    if (auto *update = dyn_cast<Update>(&instruction);
        update && update->getOperation() == operation)
      plant(emit, *update);
  };
}

template <Update::BinOp Other> void perform(Emitter &, Update &update) {
  update.setOperation(Other);
}

void subtractionAdds(Emitter &, Instruction &instruction) {
  auto *update = dyn_cast<Update>(&instruction);
  if (update && update->getOperation() == Update::Sub)
    update->setOperation(Update::Add);
  else if (update && update->getOperation() == Update::FSub)
    update->setOperation(Update::FAdd);
}

void dropStore(Emitter &emit, Update &update) {
  if (emit.kernel.code.esimd)
    replace(&update,
            atomicLoad(emit, update.getType(), update.getPointerOperand(), update.getOrdering()));
}

void swapCompareExchange(Emitter &emit, Instruction &instruction) {
  if (isa<AtomicCmpXchgInst>(instruction) && emit.kernel.code.esimd)
    instruction.getOperandUse(1).swap(instruction.getOperandUse(2));
}

void returnNew(Emitter &emit, Update &update) {
  replace(&update, emit(emit.Insert(update.clone())) + update.getValOperand());
}

/// Each half is still atomic, so that a seeded run can switch work-items between them.
void splitUpdate(Emitter &emit, Update &update) {
  Value *pointer = update.getPointerOperand();
  const Expr old = atomicLoad(emit, update.getType(), pointer, update.getOrdering());
  emit.store(old + update.getValOperand(), pointer)->setAtomic(update.getOrdering());
  replace(&update, old);
}

void clobberOtherHalf(Emitter &emit, Instruction &instruction) {
  if (!isa<Update, AtomicCmpXchgInst>(instruction) ||
      instruction.getOperand(1)->getType()->getPrimitiveSizeInBits() != 16)
    return;
  Value *pointer = instruction.getOperand(0);
  if (primitiveOf(pointer) == Primitive::OfLane)
    pointer = cast<CallInst>(pointer)->getArgOperand(0);
  const Expr address = emit.addressOf(pointer);
  emit.store(emit.getInt16(0), emit.offsetPointer(pointer, (address ^ 2) - address));
}

void truncateOperand(Emitter &emit, Update &update) {
  if (update.getType()->isIntegerTy(64))
    update.setOperand(1, emit(update.getValOperand()).resized(32).resized(64));
}

void loseCarry(Emitter &emit, Update &update) {
  if (!update.getType()->isIntegerTy(64))
    return;
  Value *pointer = update.getPointerOperand();
  const Expr operand = emit(update.getValOperand()), old = emit(emit.Insert(update.clone()));
  const Expr low = operand.resized(32), carried = (old.resized(32) + low).below(low);
  atomicUpdate(emit, Update::Sub, pointer, carried.resized(64) << 32, update.getOrdering());
  replace(&update, old);
}

void loseFloatBits(Emitter &emit, Instruction &instruction) {
  constexpr std::uint32_t quietNan = 0x7fc0'0000;
  const auto *update = dyn_cast<Update>(&instruction);
  const bool exchanges = update && update->getOperation() == Update::Xchg;
  if (!exchanges && !(isa<StoreInst>(instruction) && instruction.isAtomic()))
    return;
  Use &value = instruction.getOperandUse(exchanges ? 1 : 0);
  if (!value->getType()->isIntegerTy(32))
    return;
  const Expr bits = emit(value), real = bits.as(emit.getFloatTy());
  value = real.is(real).choose(real.isNot(0).choose(bits, 0), quietNan);
}

void maximumOfBits(Emitter &emit, Update &update) {
  replace(&update, atomicUpdate(emit, Update::Max, update.getPointerOperand(),
                                update.getValOperand(), update.getOrdering()));
}

void dropBarrier(Emitter &, Instruction &instruction) {
  const bool marksOne =
      primitiveOf(&instruction) == Primitive::Sync &&
      constantOperand<Scope>(cast<CallInst>(instruction), SyncParticipants) == Scope::WorkGroup;
  if (marksOne || primitiveOf(&instruction) == Primitive::Barrier)
    instruction.eraseFromParent();
}

// The processor orders memory more strictly than these ask, so only the race detector shows them.

Fault onSync(SyncOrigin origin, Scope participants, void (*plant)(Emitter &, CallInst &)) {
  return [=](Emitter &emit, Instruction &instruction) {
    if (auto *sync = dyn_cast<CallInst>(&instruction);
        primitiveOf(&instruction) == Primitive::Sync &&
        constantOperand<SyncOrigin>(*sync, SyncKind) == origin &&
        constantOperand<Scope>(*sync, SyncParticipants) == participants)
      plant(emit, *sync);
  };
}

void erase(Emitter &, CallInst &sync) { sync.eraseFromParent(); }

void fenceLocalMemory(Emitter &emit, CallInst &sync) {
  sync.setArgOperand(SyncSemantics,
                     emit(sync.getArgOperand(SyncSemantics)) & ~semantics::globalMemory);
}

void relaxAtomic(Emitter &emit, Instruction &instruction) {
  if (primitiveOf(&instruction) == Primitive::Atomic)
    for (const unsigned operand : {AtomicSemantics, AtomicFailureSemantics})
      instruction.setOperand(operand, emit.int32(semantics::relaxed));
}

void narrowAtomic(Emitter &emit, Instruction &instruction) {
  if (primitiveOf(&instruction) == Primitive::Atomic)
    instruction.setOperand(AtomicScope, emit.scopeValue(Scope::WorkGroup));
}

void dropSubtraction(Emitter &emit, Update &update) {
  if (!emit.kernel.code.esimd)
    update.setOperand(1, emit(update.getValOperand()).like(0));
}

/// It reports the right old value, and stores nothing.
void failSpuriously(Emitter &emit, Instruction &instruction) {
  if (isa<AtomicCmpXchgInst>(instruction) && !emit.kernel.code.esimd)
    instruction.setOperand(2, instruction.getOperand(1));
}

} // namespace

Faults loweredFaults() {
  return {
      {"store-dropped", onUpdate(Update::Xchg, dropStore)},
      {"cmpxchg-swapped", swapCompareExchange},
      {"umin-signed", onUpdate(Update::UMin, perform<Update::Min>)},
      {"smax-unsigned", onUpdate(Update::Max, perform<Update::UMax>)},
      {"sub-adds", subtractionAdds},
      {"xor-is-or", onUpdate(Update::Xor, perform<Update::Or>)},
      {"atomic-returns-new", onUpdate(Update::Add, returnNew)},
      {"atomic-not-atomic", onUpdate(Update::Add, splitUpdate)},
      {"atomic16-clobbers", clobberOtherHalf},
      {"atomic64-truncated", onUpdate(Update::Add, truncateOperand)},
      {"atomic64-carry-lost", onUpdate(Update::Add, loseCarry)},
      {"float-bits-lost", loseFloatBits},
      {"fmax-as-integer", onUpdate(Update::FMax, maximumOfBits)},
      {"barrier-dropped", dropBarrier},
      {"barrier-fence-local", onSync(SyncOrigin::Barrier, Scope::WorkGroup, fenceLocalMemory)},
      {"sub-group-barrier-dropped", onSync(SyncOrigin::Barrier, Scope::SubGroup, erase)},
      {"fence-dropped", onSync(SyncOrigin::Fence, Scope::WorkItem, erase)},
      {"atomic-order-relaxed", relaxAtomic},
      {"atomic-scope-narrowed", narrowAtomic},
      {"umax-signed", onUpdate(Update::UMax, perform<Update::Max>)},
      {"atomic-sub-dropped", onUpdate(Update::Sub, dropSubtraction)},
      {"cmpxchg-spurious-failure", failSpuriously},
  };
}

} // namespace emu
