#include "compiler/constant_casts.h"
#include "compiler/ptx/stages.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace emu {
namespace {

Value *genericForm(Emitter &emit, Value *pointer) {
  return pointer->getType() == emit.getPtrTy() ? pointer
                                               : emit.addressOf(pointer).as(emit.getPtrTy());
}

/// Their declarations name the address spaces, so they are made anew.
void rebuildBlockAccess(Emitter &emit, MemIntrinsic &block) {
  Value *target = genericForm(emit, block.getRawDest());
  if (auto *transfer = dyn_cast<MemTransferInst>(&block))
    emit.CreateMemTransferInst(isa<MemMoveInst>(block) ? Intrinsic::memmove : Intrinsic::memcpy,
                               target, block.getDestAlign(),
                               genericForm(emit, transfer->getRawSource()),
                               transfer->getSourceAlign(), block.getLength());
  else
    emit.CreateMemSet(target, cast<MemSetInst>(block).getValue(), block.getLength(),
                      block.getDestAlign());
  block.eraseFromParent();
}

void fenceBefore(Kernel &kernel, Instruction *position) {
  Emitter(kernel, position).CreateIntrinsic(Intrinsic::nvvm_membar_sys, {});
}

/// Returns the order that the access had.
AtomicOrdering relax(Instruction &access) {
  const auto weaken = [](auto *typed) {
    const AtomicOrdering order = typed->getOrdering();
    typed->setOrdering(AtomicOrdering::Monotonic);
    return order;
  };
  if (auto *load = dyn_cast<LoadInst>(&access))
    return weaken(load);
  if (auto *store = dyn_cast<StoreInst>(&access))
    return weaken(store);
  if (auto *update = dyn_cast<AtomicRMWInst>(&access))
    return weaken(update);
  auto &exchange = cast<AtomicCmpXchgInst>(access);
  const AtomicOrdering order = exchange.getMergedOrdering();
  exchange.setSuccessOrdering(AtomicOrdering::Monotonic);
  exchange.setFailureOrdering(AtomicOrdering::Monotonic);
  return order;
}

} // namespace

void useGenericAddresses(Kernel &kernel) {
  expandConstantCasts(*kernel.body);
  for (Instruction *instruction : allOf(*kernel.body)) {
    Emitter emit(kernel, instruction);
    if (isa<AddrSpaceCastInst>(instruction) || primitiveOf(instruction) == Primitive::Object)
      replace(instruction, emit.addressOf(instruction->getOperand(0)).as(instruction->getType()));
    else if (auto *block = dyn_cast<MemIntrinsic>(instruction))
      rebuildBlockAccess(emit, *block);
    else
      for (Use *pointer : accessedPointers(*instruction))
        pointer->set(genericForm(emit, *pointer));
  }
}

void pinLargeLoads(Kernel &kernel) {
  constexpr std::uint64_t copiedFromBytes = 128;
  for (LoadInst *load : allOf<LoadInst>(*kernel.body))
    if (kernel.layout().getTypeStoreSize(load->getType()) >= copiedFromBytes) {
      Value *pinned = Emitter(kernel, load->getNextNode()).CreateFreeze(load);
      load->replaceUsesWithIf(pinned, [&](const Use &use) { return use.getUser() != pinned; });
    }
}

void spellOutOrdering(Kernel &kernel) {
  for (Instruction *instruction : allOf(*kernel.body)) {
    if (isa<FenceInst>(instruction)) {
      fenceBefore(kernel, instruction);
      instruction->eraseFromParent();
    } else if (instruction->isAtomic() && isStrongerThanMonotonic(relax(*instruction))) {
      fenceBefore(kernel, instruction);
      fenceBefore(kernel, instruction->getNextNode());
    }
  }
}

} // namespace emu
