#include "compiler/cpu/lanes.h"

#include "compiler/cpu/check_pass.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {

Type *LaneEmitter::wideType(Type *type) {
  if (!type->isStructTy())
    return FixedVectorType::get(type, width);
  return StructType::get(getContext(), map_to_vector(type->subtypes(), [&](Type *member) {
                           return wideType(member);
                         }));
}

Expr LaneEmitter::scalarOf(Value *original) {
  return (*this)(isa<Instruction>(original) ? scalars.at(original) : original);
}

Expr LaneEmitter::vectorOf(Value *original) {
  if (shapeOf(original).kind != Shape::Strided)
    return (*this)(vectors.at(original));
  return inLane(original, iota(getInt64Ty(), width));
}

/// For a strided value, `lane` may be a vector of lanes.
Expr LaneEmitter::inLane(Value *original, const Expr &lane) {
  const Shape shape = shapeOf(original);
  if (shape.kind != Shape::Strided)
    return vectorOf(original)[lane];
  const Expr first = scalarOf(original);
  if (shape.stride == 0)
    return lane.like(first);
  const Expr distance = lane.resized(64) * shape.stride;
  return first.type()->isPointerTy() ? offsetPointer(first, distance)
                                     : distance.resized(first.type()) + first;
}

Expr LaneEmitter::guardOf(Value *original) {
  return (*this)(shapeOf(original).kind == Shape::Guarded ? guards.at(original) : getTrue());
}

Expr LaneEmitter::among(Value *mask, Value *condition) {
  const auto *known = dyn_cast<Constant>(mask);
  return (*this)(known && known->isAllOnesValue() ? condition : CreateLogicalAnd(mask, condition));
}

Instruction *LaneEmitter::copy(const Instruction &instruction,
                               function_ref<Value *(Value *)> operand) {
  Instruction *twin = instruction.clone();
  for (Use &use : twin->operands())
    if (!isa<Function>(use))
      use.set(operand(use));
  // What holds for the active lanes need not hold for lane 0.
  if (!shapeOf(&instruction).isUniform())
    twin->dropPoisonGeneratingAnnotations();
  return Insert(twin);
}

void LaneEmitter::emitScalar(Instruction &instruction) {
  Value *result = nullptr;
  if (auto *original = dyn_cast<AllocaInst>(&instruction)) {
    const std::uint64_t bytes = bytesPerLane(*original) * (isInternal(*original) ? 1 : width);
    AllocaInst *copies = variable(ArrayType::get(getInt8Ty(), bytes));
    copies->setAlignment(original->getAlign());
    result = copies;
  } else if (primitiveOf(&instruction) == Primitive::Lane) {
    result = int64(0);
  } else if (const auto *bitwise = dyn_cast<PossiblyDisjointInst>(&instruction);
             bitwise && bitwise->isDisjoint()) {
    result = scalarOf(instruction.getOperand(0)) + scalarOf(instruction.getOperand(1));
  } else {
    result = copy(instruction, [&](Value *operand) { return scalarOf(operand); });
  }
  scalars[&instruction] = result;
}

Value *LaneEmitter::emitGuard(Instruction &instruction) {
  Expr holds = (*this)(getTrue());
  for (Value *operand : instruction.operands())
    holds = guardOf(operand) & holds;
  Value *rising = instruction.getOperand(0);
  const std::int64_t stride = shapeOf(rising).stride;
  if (stride == 0 || !isMonotonic(instruction))
    return holds;

  const Expr first = scalarOf(rising), last = first + stride * (width - 1);
  const auto *extreme = dyn_cast<MinMaxIntrinsic>(&instruction);
  const bool isSigned = extreme ? extreme->isSigned()
                                : is_contained<unsigned>({Instruction::SExt, Instruction::AShr,
                                                          Instruction::SDiv, Instruction::SRem},
                                                         instruction.getOpcode());
  const Expr low = stride > 0 ? first : last, high = stride > 0 ? last : first;
  holds = holds & (isSigned ? low < high : low.below(high));
  if (isa<CastInst>(instruction))
    return holds;
  if (instruction.isBitwiseLogicOp()) {
    // It must pass on each bit up to the highest in which the lanes differ.
    const Expr other = scalarOf(instruction.getOperand(1));
    const Expr changed = instruction.getOpcode() == Instruction::And ? ~other : other;
    return holds & ~((changed & -changed) - 1).below(first ^ last);
  }
  const Expr end = (*this)(copy(
      instruction, [&](Value *operand) { return operand == rising ? last : scalarOf(operand); }));
  return holds & (end - scalarOf(&instruction)).is(shapeOf(&instruction).stride * (width - 1));
}

Value *LaneEmitter::emitLaneByLane(Instruction &instruction, Value *mask) {
  Type *type = instruction.getType();
  AllocaInst *results =
      instruction.use_empty() ? nullptr : variableWith(PoisonValue::get(wideType(type)));
  AllocaInst *remaining = variableWith(maskBits(mask));
  repeat([&] {
    const Expr lanes = read(remaining), lane = lanes.apply(Intrinsic::cttz);
    Value *result = copy(instruction, [&](Value *operand) { return inLane(operand, lane); });
    if (results && type->isStructTy())
      for (unsigned i = 0; i < type->getStructNumElements(); ++i) {
        Value *member =
            withElement(CreateExtractValue(read(results), i), lane, CreateExtractValue(result, i));
        CreateStore(CreateInsertValue(read(results), member, i), results);
      }
    else if (results)
      CreateStore(withElement(read(results), lane, result), results);
    const Expr rest = lanes & (lanes - 1);
    CreateStore(rest, remaining);
    return rest.isNot(0);
  });
  return results ? &*read(results) : nullptr;
}

Value *LaneEmitter::emitCall(CallInst &call, Value *mask) {
  const std::optional<Primitive> kind = primitiveOf(&call);
  if (kind == Primitive::Shuffle) {
    const Expr values = vectorOf(call.getArgOperand(1)), sources = vectorOf(call.getArgOperand(2));
    return fromElements(values.type(), [&](int i) { return values[sources[i]]; });
  }
  const Intrinsic::ID id = call.getIntrinsicID();
  if (kind != Primitive::Math && !isTriviallyVectorizable(id))
    return emitLaneByLane(call, mask);
  SmallVector<Value *> operands;
  for (const Use &operand : call.args()) {
    const bool staysScalar =
        isVectorIntrinsicWithScalarOpAtArg(id, operand.getOperandNo(), nullptr);
    if (staysScalar && !shapeOf(operand).isUniform())
      return emitLaneByLane(call, mask);
    operands.push_back(staysScalar ? scalarOf(operand) : vectorOf(operand));
  }
  if (kind == Primitive::Math)
    return primitive(Primitive::Math, wideType(call.getType()), operands, primitiveSuffix(call));
  return CreateIntrinsic(wideType(call.getType()), id, operands);
}

Value *LaneEmitter::emitVector(Instruction &instruction, Value *mask) {
  if (isa<LoadInst, StoreInst>(instruction))
    return emitAccess(instruction, mask);
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return emitUpdate(*update, mask);
  if (auto *call = dyn_cast<CallInst>(&instruction))
    return emitCall(*call, mask);
  if (isa<AtomicCmpXchgInst>(instruction))
    return emitLaneByLane(instruction, mask);
  Instruction *twin = copy(instruction, [&](Value *operand) {
    const bool staysScalar = isa<GetElementPtrInst>(instruction) && shapeOf(operand).isUniform();
    return staysScalar ? scalarOf(operand) : vectorOf(operand);
  });
  twin->mutateType(wideType(instruction.getType()));
  // The divisor was made safe in the active lanes alone.
  if (twin->isIntDivRem() && !isa<Constant>(twin->getOperand(1))) {
    IRBuilder<> before(twin);
    twin->setOperand(
        1, before.CreateSelect(mask, twin->getOperand(1), ConstantInt::get(twin->getType(), 1)));
  }
  return twin;
}

void LaneEmitter::emitForLanes(Instruction &instruction, Value *mask) {
  const Shape shape = shapeOf(&instruction);
  const auto operand = [&](unsigned i) { return instruction.getOperand(i); };
  if (primitiveOf(&instruction) == Primitive::Check) {
    auto &check = cast<CallInst>(instruction);
    Value *result = passOf(check).widen(*this, check, mask);
    scalars[&instruction] = result;
  } else if (primitiveOf(&instruction) == Primitive::CheckArrival) {
    primitive(Primitive::CheckArrival, getVoidTy(),
              {operand(0), maskBits(mask), scalarOf(operand(2))});
  } else if (primitiveOf(&instruction) == Primitive::Ballot) {
    scalars[&instruction] = maskBits(among(mask, vectorOf(operand(0))));
  } else if (primitiveOf(&instruction) == Primitive::Shuffle && shape.isUniform()) {
    scalars[&instruction] = inLane(operand(1), scalarOf(operand(2)));
  } else {
    if (shape.kind != Shape::Varying)
      emitScalar(instruction);
    if (shape.kind == Shape::Guarded)
      guards[&instruction] = emitGuard(instruction);
    if (shape.kind != Shape::Strided)
      vectors[&instruction] = emitVector(instruction, mask);
  }
}

} // namespace emu
