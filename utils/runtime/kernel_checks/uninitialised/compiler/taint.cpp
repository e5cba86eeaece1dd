#include "kernel_checks/uninitialised/compiler/taint.h"

#include "compiler/primitives.h"
#include "compiler/roots.h"
#include "kernel_checks/uninitialised/compiler/sources.h"
#include "kernel_checks/uninitialised/compiler/uses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu::uninitialised {
namespace {

bool isBytes(const Type *type) {
  return type->isPtrOrPtrVectorTy() ||
         (!type->isAggregateType() && type->getScalarSizeInBits() % 8 == 0);
}

bool readsMemory(const Instruction &instruction) {
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction);
}

} // namespace

bool movesBytes(const Instruction &instruction) {
  if (isa<BitCastInst, TruncInst, ZExtInst, PtrToIntInst, IntToPtrInst>(instruction))
    return isBytes(instruction.getType()) && isBytes(instruction.getOperand(0)->getType());
  return isa<PHINode, SelectInst, ShuffleVectorInst, ExtractElementInst, InsertElementInst,
             ExtractValueInst, InsertValueInst>(instruction);
}

Taint::Taint(const Kernel &kernel, const Regions &regions, ArrayRef<Instruction *> order)
    : regions(regions), order(order),
      trustsArguments(kernel.variant.deviceArguments == DeviceArguments::Initialised) {
  spread();
  const auto spoilsDeviceMemory = [&](Instruction *access) {
    return spoils(*access) && regions.of(*accessedPointers(*access).back()).mayBeDeviceMemory();
  };
  if (trustsArguments && any_of(order, spoilsDeviceMemory)) {
    trustsArguments = false;
    spread();
  }
  findNeeded();
}

bool Taint::isTainted(const Region &region) const {
  switch (region.kind) {
  case Region::Untracked:
    return false;
  case Region::Variable:
  case Region::Scratch:
    return taintedMemory.contains(region.root);
  case Region::Argument:
    return !trustsArguments;
  default:
    return true;
  }
}

bool Taint::spoils(Instruction &access) const {
  if (const auto *transfer = dyn_cast<MemTransferInst>(&access))
    return isTainted(regions.of(transfer->getRawSource()));
  return facts.lookup(storedValue(access)).tainted;
}

Value *Taint::storedOutcome(Instruction &access) const {
  Value *value = storedValue(access);
  if (!value || !comparisonBehind(value))
    return nullptr;
  const auto *pointer = accessedPointers(access).back()->get();
  return isInternal(access) || isPrivateRoot(getUnderlyingObject(pointer)) ? nullptr : value;
}

Taint::Facts Taint::infer(Instruction &instruction) const {
  Type *type = instruction.getType();
  if (readsMemory(instruction))
    return {isTainted(regions.of(instruction.getOperand(0)))};
  if (isSource(&instruction))
    return {true};
  // An optimiser freezes a value in order to branch on it where the program would not have.
  if (type->isVoidTy() || isa<FreezeInst, AllocaInst>(instruction) ||
      is_contained({Primitive::Ballot, Primitive::StackVariable}, primitiveOf(&instruction)))
    return {};
  Facts result = facts.lookup(&instruction);
  for (const Value *operand : instruction.operands()) {
    const Facts known = facts.lookup(operand);
    result.tainted |= known.tainted;
    result.bitwise |= known.bitwise && (movesBytes(instruction) || isa<SExtInst>(instruction));
    result.comparison = result.comparison ? result.comparison : known.comparison;
  }
  const bool packsMask = isa<BitCastInst>(instruction) && !movesBytes(instruction);
  const bool choosesBlindly = isa<SelectInst>(instruction) && type->isIntOrIntVectorTy() &&
                              facts.contains(instruction.getOperand(0));
  result.bitwise |=
      instruction.isBitwiseLogicOp() || instruction.isShift() || packsMask || choosesBlindly;
  result.bitwise &= result.tainted && isBytes(type);
  if (isComparison(instruction) &&
      (isa<CmpInst>(instruction) ? result.tainted : facts.contains(instruction.getOperand(1))))
    result.comparison = &instruction;
  if (type->isVectorTy() || type->isAggregateType())
    result.comparison = nullptr;
  return result;
}

void Taint::spread() {
  for (changed = true; std::exchange(changed, false);)
    for (Instruction *instruction : order) {
      if (const Facts known = infer(*instruction); known.tainted)
        changed |= std::exchange(facts[instruction], known) != known;
      if (!spoils(*instruction))
        continue;
      if (const Region target = regions.of(*accessedPointers(*instruction).back());
          target.kind == Region::Variable || target.kind == Region::Scratch)
        changed |= taintedMemory.insert(target.root).second;
    }
}

bool Taint::needsShadow(const Region &region) const {
  if (region.kind == Region::Local)
    return needsLocal;
  if (region.kind == Region::Stack)
    return true;
  return isTainted(region) && (region.mayBeDeviceMemory() || neededMemory.contains(region.root));
}

void Taint::need(const Value *value) {
  if (facts.contains(value))
    changed |= needed.insert(value).second;
}

void Taint::need(const Region &region) {
  if (region.kind == Region::Local || region.kind == Region::Unknown)
    changed |= !std::exchange(needsLocal, true);
  else if (region.kind == Region::Variable || region.kind == Region::Scratch)
    changed |= neededMemory.insert(region.root).second;
}

void Taint::findNeeded() {
  for (Instruction *instruction : order) {
    for (const OperandUse &use : usesBy(*instruction))
      need(use.value);
    need(storedOutcome(*instruction));
  }
  for (changed = true; std::exchange(changed, false);)
    for (Instruction *instruction : reverse(order)) {
      if (needsShadow(instruction) && readsMemory(*instruction))
        need(regions.of(instruction->getOperand(0)));
      else if (needsShadow(instruction))
        for (const Value *operand : instruction->operands())
          need(operand);
      if (!spoils(*instruction) || !needsShadow(regions.of(*accessedPointers(*instruction).back())))
        continue;
      if (const auto *transfer = dyn_cast<MemTransferInst>(instruction))
        need(regions.of(transfer->getRawSource()));
      else
        need(storedValue(*instruction));
    }
}

} // namespace emu::uninitialised
