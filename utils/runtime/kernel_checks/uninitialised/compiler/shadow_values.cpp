#include "kernel_checks/uninitialised/compiler/shadow_values.h"

#include "kernel_checks/uninitialised/compiler/sources.h"
#include "kernel_checks/uninitialised/compiler/tags.h"

using namespace llvm;

namespace emu::uninitialised {
namespace {

/// Does to shadows what the instruction does to values.
Value *mirror(Emitter &emit, Instruction &move, function_ref<Expr(Value *)> shadowOf) {
  Type *type = shadowType(move.getType());
  const auto operand = [&](unsigned i) { return shadowOf(move.getOperand(i)); };
  switch (move.getOpcode()) {
  case Instruction::BitCast:
    return operand(0).as(type);
  case Instruction::ExtractValue:
    return emit.CreateExtractValue(operand(0), cast<ExtractValueInst>(move).getIndices());
  case Instruction::InsertValue:
    return emit.CreateInsertValue(operand(0), operand(1), cast<InsertValueInst>(move).getIndices());
  case Instruction::ExtractElement:
    return operand(0)[move.getOperand(1)];
  case Instruction::InsertElement:
    return emit.withElement(operand(0), move.getOperand(2), operand(1));
  case Instruction::ShuffleVector: {
    // An element that the mask leaves open would be poison, which no test of tags could bear.
    const ArrayRef<int> mask = cast<ShuffleVectorInst>(move).getShuffleMask();
    SmallVector<Constant *> isSet;
    for (const int source : mask)
      isSet.push_back(emit.getInt1(source != PoisonMaskElem));
    const Expr first = operand(0),
               shuffled = emit(emit.CreateShuffleVector(first, operand(1), mask));
    return is_contained(mask, PoisonMaskElem) ? emit(ConstantVector::get(isSet)).choose(shuffled, 0)
                                              : shuffled;
  }
  default:
    return operand(0).resized(type);
  }
}

} // namespace

Expr ShadowValues::tagsOf(Emitter &emit, Value *value) const {
  Value *tags = shadows.lookup(value).tags;
  return emit(tags ? tags : Constant::getNullValue(shadowType(value->getType())));
}

Expr ShadowValues::bitsOf(Emitter &emit, Value *value) const {
  Value *bits = shadows.lookup(value).bits;
  return bits ? emit(bits) : nonZeroBytes(tagsOf(emit, value));
}

Expr ShadowValues::tagsToUse(Emitter &emit, Value *value) const {
  Value *bits = shadows.lookup(value).bits;
  return bits ? tagsOf(emit, value) & nonZeroBytes(emit(bits)) : tagsOf(emit, value);
}

Expr ShadowValues::tagsToStore(Emitter &emit, Value *value) const {
  // SPIR-V makes a number of a bool by choosing between constants, which differ in few bits.
  if (const auto *select = dyn_cast<SelectInst>(value);
      select && isa<Constant>(select->getTrueValue()) && isa<Constant>(select->getFalseValue()))
    return tagsToUse(emit, value);
  Value *bits = shadows.lookup(value).bits;
  return bits ? tagsOf(emit, value) & ~nonZeroBytes(~emit(bits)) : tagsOf(emit, value);
}

Expr ShadowValues::outcomeOf(Emitter &emit, Value *value) const {
  Value *outcome = shadows.lookup(value).outcome;
  return emit(outcome ? outcome : emit.getInt8(0));
}

Shadow ShadowValues::ofPhi(PHINode &phi) {
  phis.push_back(&phi);
  const auto twin = [&](Type *type, bool wanted) -> Value * {
    return wanted ? IRBuilder<>(&phi).CreatePHI(type, phi.getNumIncomingValues()) : nullptr;
  };
  Type *type = shadowType(phi.getType());
  return {twin(type, true), twin(type, taint.isBitwise(&phi)),
          twin(Type::getInt8Ty(phi.getContext()), taint.comparisonBehind(&phi))};
}

void ShadowValues::completePhis() {
  for (PHINode *phi : phis) {
    const auto complete = [&](Value *shadow, Expr (ShadowValues::*part)(Emitter &, Value *) const) {
      auto *twin = cast_or_null<PHINode>(shadow);
      for (unsigned i = 0; twin && i < phi->getNumIncomingValues(); ++i) {
        BasicBlock *from = phi->getIncomingBlock(i);
        Emitter emit(kernel, from->getTerminator());
        const int earlier = twin->getBasicBlockIndex(from);
        twin->addIncoming(earlier >= 0 ? twin->getIncomingValue(earlier)
                                       : (this->*part)(emit, phi->getIncomingValue(i)),
                          from);
      }
    };
    const Shadow shadow = shadows.at(phi);
    complete(shadow.tags, &ShadowValues::tagsOf);
    complete(shadow.bits, &ShadowValues::bitsOf);
    complete(shadow.outcome, &ShadowValues::outcomeOf);
  }
}

Shadow ShadowValues::ofMove(Emitter &emit, Instruction &move) const {
  if (!taint.isBitwise(&move))
    return {mirror(emit, move, [&](Value *operand) { return tagsToStore(emit, operand); })};
  return {mirror(emit, move, [&](Value *operand) { return tagsOf(emit, operand); }),
          mirror(emit, move, [&](Value *operand) { return bitsOf(emit, operand); })};
}

Shadow ShadowValues::ofSelect(Emitter &emit, SelectInst &select) const {
  const Expr condition = emit(select.getCondition());
  Value *ifTrue = select.getTrueValue(), *ifFalse = select.getFalseValue();
  const auto chosen = [&](Expr (ShadowValues::*part)(Emitter &, Value *) const) {
    const Expr first = (this->*part)(emit, ifTrue);
    return condition.choose(first, (this->*part)(emit, ifFalse));
  };
  Shadow result{chosen(&ShadowValues::tagsOf)};
  if (taint.isBitwise(&select))
    result.bits = chosen(&ShadowValues::bitsOf);
  if (!taint.needsShadow(condition))
    return result;

  const Expr tag = tagsOf(emit, condition);
  Expr isOpen = tag.isNot(0);
  // The condition does not matter where both values agree, as in `open && false`.
  const auto differences = [&] {
    return emit(emit.CreateFreeze(emit(ifTrue).asInteger() ^ emit(ifFalse).asInteger()));
  };
  if (result.bits) {
    const Expr armBits = bitsOf(emit, ifTrue) | bitsOf(emit, ifFalse);
    result.bits = isOpen.choose(differences() | armBits, result.bits);
  } else if (select.getType() == condition.type()) {
    const Expr armTags = tagsOf(emit, ifTrue) | tagsOf(emit, ifFalse);
    isOpen = isOpen & (differences() | armTags.isNot(0));
  }
  result.tags = isOpen.choose(spreadTag(tag, result.tags->getType()), result.tags);
  return result;
}

Shadow ShadowValues::ofOperation(Emitter &emit, Instruction &instruction) const {
  if (auto *select = dyn_cast<SelectInst>(&instruction))
    return ofSelect(emit, *select);
  if (movesBytes(instruction))
    return ofMove(emit, instruction);
  if (instruction.isBitwiseLogicOp())
    return ofLogic(emit, instruction);
  if (instruction.isShift() && taint.isBitwise(&instruction))
    return ofShift(emit, instruction);
  if (isa<SExtInst>(instruction) &&
      instruction.getOperand(0)->getType()->getScalarSizeInBits() % 8 == 0)
    return ofSignExtension(emit, instruction);
  if (isa<BitCastInst>(instruction))
    return ofMaskCast(emit, instruction);
  if (isa<TruncInst>(instruction) && instruction.getType()->isIntOrIntVectorTy(1)) {
    Value *source = instruction.getOperand(0);
    const Expr isOpen = bitsOf(emit, source).resized(1);
    return {isOpen.choose(tagsOf(emit, source).resized(8), 0)};
  }
  if (auto *comparison = dyn_cast<ICmpInst>(&instruction))
    return {ofIntegerComparison(emit, *comparison)};
  if (instruction.getOpcode() == Instruction::Mul)
    return {ofProduct(emit, instruction)};
  auto *call = dyn_cast<CallInst>(&instruction);
  if (call && call->getType()->isIntegerTy(1) &&
      is_contained({Intrinsic::vector_reduce_or, Intrinsic::vector_reduce_and},
                   call->getIntrinsicID()))
    return {ofLaneVote(emit, *call)};
  if (primitiveOf(&instruction) == Primitive::Shuffle) {
    const Expr lane = emit(call->getArgOperand(2));
    const Expr tags =
        emit.primitive(Primitive::Shuffle, emit.getInt32Ty(),
                       {call->getArgOperand(0), tagsToStore(emit, call->getArgOperand(1)), lane});
    // A lane that does not exist passes anything, even as its tags.
    return {lane.resized(64).below(emit.subGroupItems()).choose(tags, 0)};
  }
  return {ofArithmetic(emit, instruction)};
}

Expr ShadowValues::outcomeBy(Emitter &emit, Instruction &instruction, const Shadow &result) const {
  if (isComparison(instruction) && isa<CmpInst>(instruction))
    return emit(result.tags);
  if (auto *select = dyn_cast<SelectInst>(&instruction))
    return emit(select->getCondition())
        .choose(outcomeOf(emit, select->getTrueValue()), outcomeOf(emit, select->getFalseValue()))
        .apply(Intrinsic::umax, outcomeOf(emit, select->getCondition()));
  Expr outcome = isComparison(instruction) ? anyTag(tagsToUse(emit, instruction.getOperand(1)))
                                           : emit(emit.getInt8(0));
  for (Value *operand : instruction.operands())
    if (taint.comparisonBehind(operand))
      outcome = outcome.apply(Intrinsic::umax, outcomeOf(emit, operand));
  return outcome;
}

void ShadowValues::derive(Instruction &instruction) {
  if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    const Shadow shadow = ofPhi(*phi);
    shadows[phi] = shadow;
    return;
  }
  Emitter emit(kernel, instruction.getNextNode());
  emit.SetCurrentDebugLocation(instruction.getDebugLoc());
  const Shadow shadow = ofOperation(emit, instruction);
  shadows[&instruction] = shadow;
  if (taint.comparisonBehind(&instruction)) {
    // It ends where it no longer matters, as in `false && outcome`.
    const Expr outcome = outcomeBy(emit, instruction, shadow);
    Value *kept = tagsToUse(emit, &instruction).isNot(0).choose(outcome, 0);
    shadows[&instruction].outcome = kept;
  }
}

} // namespace emu::uninitialised
