// What is uninitialised in the result of an operation. Where a rule cannot be exact it errs towards
// "initialised", but never so far that nothing of an uninitialised operand remains.
#include "kernel_checks/uninitialised/compiler/shadow_values.h"
#include "kernel_checks/uninitialised/compiler/tags.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace emu::uninitialised {

Shadow ShadowValues::ofLogic(Emitter &emit, Instruction &logic) const {
  Value *first = logic.getOperand(0), *second = logic.getOperand(1);
  const bool isBool = logic.getType()->isIntOrIntVectorTy(1);
  if (!isBool && !taint.isBitwise(&logic))
    return {ofArithmetic(emit, logic)};
  const auto openBits = [&](Value *operand) {
    return isBool ? tagsOf(emit, operand).isNot(0) : bitsOf(emit, operand);
  };
  const Expr firstOpen = openBits(first), secondOpen = openBits(second);
  // The bits of an operand that let the other's through.
  const auto passing = [&](Value *operand, const Expr &open) {
    return (logic.getOpcode() == Instruction::And ? emit(operand) : ~emit(operand)) | open;
  };
  const bool passesAll = logic.getOpcode() == Instruction::Xor;
  const Expr fromFirst = passesAll ? firstOpen : firstOpen & passing(second, secondOpen);
  const Expr fromSecond = passesAll ? secondOpen : secondOpen & passing(first, firstOpen);
  if (isBool)
    return {fromFirst.choose(tagsOf(emit, first), fromSecond.choose(tagsOf(emit, second), 0))};
  if (!taint.needsShadow(second))
    return {tagsOf(emit, first), fromFirst};
  return {eitherTags(tagsOf(emit, first) & nonZeroBytes(fromFirst), tagsOf(emit, second)),
          fromFirst | fromSecond};
}

Shadow ShadowValues::ofShift(Emitter &emit, Instruction &shift) const {
  Value *value = shift.getOperand(0), *count = shift.getOperand(1);
  const auto shifted = [&](const Expr &shadow) {
    return emit(emit.CreateBinOp(cast<BinaryOperator>(shift).getOpcode(), shadow, count));
  };
  const Expr bits = shifted(bitsOf(emit, value));
  if (const APInt *known = nullptr; PatternMatch::match(count, PatternMatch::m_APInt(known)) &&
                                    known->urem(8) == 0 && shift.getOpcode() != Instruction::AShr)
    return {shifted(tagsOf(emit, value)), bits};
  const Expr tags = tagsToUse(emit, value), countTags = tagsToUse(emit, count);
  return {spreadTags(tags.apply(Intrinsic::umax, countTags)),
          countTags.isNot(0).choose(bits.like(-1), bits)};
}

Shadow ShadowValues::ofSignExtension(Emitter &emit, Instruction &extension) const {
  Value *value = extension.getOperand(0);
  Type *type = shadowType(extension.getType());
  const Expr tags = tagsOf(emit, value), sign = (tags >> (tags.bits() - 8)).resized(8);
  return {spreadTag(sign, type) << tags.bits() | tags.resized(type),
          taint.isBitwise(&extension) ? &*bitsOf(emit, value).resized(type, /*isSigned=*/true)
                                      : nullptr};
}

/// Between a vector of i1 and an integer with a bit for each.
Shadow ShadowValues::ofMaskCast(Emitter &emit, Instruction &cast) const {
  Value *value = cast.getOperand(0);
  Type *type = shadowType(cast.getType());
  const Expr tags = spreadTag(anyTag(tagsToUse(emit, value)), type);
  if (taint.isBitwise(&cast) && value->getType()->isIntOrIntVectorTy(1))
    return {tags, tagsOf(emit, value).isNot(0).as(type)};
  if (cast.getType()->isIntOrIntVectorTy(1) && value->getType()->getScalarSizeInBits() % 8 == 0)
    return {bitsOf(emit, value).as(cast.getType()).choose(tags, 0)};
  Value *none = Constant::getNullValue(type);
  return {none, taint.isBitwise(&cast) ? none : nullptr};
}

/// Optimisers test a bit-field or a member by comparing all the bytes around it.
Expr ShadowValues::ofIntegerComparison(Emitter &emit, ICmpInst &comparison) const {
  Value *first = comparison.getOperand(0), *second = comparison.getOperand(1);
  const Expr tag = ofArithmetic(emit, comparison);
  if (first->getType() != shadowType(first->getType()) ||
      !(comparison.isEquality() || isa<Constant>(second)))
    return tag;
  const Expr open = bitsOf(emit, first) | bitsOf(emit, second);
  if (comparison.isEquality())
    return ((emit(first) ^ second) & ~open).is(0).choose(tag, 0);
  const Expr sign = open.like(comparison.isSigned() ? 1 : 0) << (open.bits() - 1);
  const auto outcomeFor = [&](const Expr &biased) {
    return emit(emit.CreateICmp(comparison.getPredicate(), biased ^ sign, second));
  };
  const Expr biased = emit(first) ^ sign, ofLeast = outcomeFor(biased & ~open);
  return ofLeast.isNot(outcomeFor(biased | open)).choose(tag, 0);
}

Expr ShadowValues::ofProduct(Emitter &emit, Instruction &product) const {
  Expr tags = ofArithmetic(emit, product);
  for (Value *factor : product.operands())
    if (!taint.needsShadow(factor))
      tags = emit(factor).isNot(0).choose(tags, 0);
  return tags;
}

/// One initialised lane can settle "any" or "all".
Expr ShadowValues::ofLaneVote(Emitter &emit, CallInst &vote) const {
  const Expr lanes = emit(vote.getArgOperand(0)), tags = tagsOf(emit, lanes);
  const Expr settles = vote.getIntrinsicID() == Intrinsic::vector_reduce_or ? lanes : ~lanes;
  const Expr isOpen = ~emit(emit.CreateOrReduce(settles & tags.is(0)));
  return isOpen.choose(anyTag(tags), 0);
}

Expr ShadowValues::ofArithmetic(Emitter &emit, Instruction &instruction) const {
  Type *type = shadowType(instruction.getType());
  const bool carriesUpward =
      is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, instruction.getOpcode());
  std::optional<Expr> result;
  for (Value *operand : instruction.operands()) {
    if (!taint.needsShadow(operand))
      continue;
    Expr tags = tagsToUse(emit, operand);
    if (type->isAggregateType())
      return spreadTag(anyTag(tags), type);
    // Other values are nearly always uninitialised as a whole, or not at all.
    const bool isRagged = isa<ZExtInst>(operand) || taint.isBitwise(operand);
    if (tags.type()->isAggregateType() || elementCount(tags.type()) != elementCount(type) ||
        (tags.type()->isVectorTy() && !type->isVectorTy()))
      tags = spreadTag(anyTag(tags), type);
    else if (tags.type() != type || (isRagged && !carriesUpward))
      tags = spreadTag(anyTagByElement(tags), type);
    else if (isRagged)
      tags = spreadTags(tags) & nonZeroBytes(tags | -tags);
    // The greater of two has no byte that is a mixture of tags.
    result = result ? result->apply(Intrinsic::umax, tags) : tags;
  }
  return result.value_or(emit(Constant::getNullValue(type)));
}

} // namespace emu::uninitialised
