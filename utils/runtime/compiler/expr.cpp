#include "compiler/expr.h"

#include "compiler/emitter.h"

using namespace llvm;

namespace emu {

unsigned elementCount(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

Expr Expr::like(double literal) const { return {*emitter, ConstantFP::get(type(), literal)}; }

Expr Expr::likeInteger(std::int64_t literal) const {
  if (type()->isFPOrFPVectorTy())
    return like(static_cast<double>(literal));
  return {*emitter, ConstantInt::get(type(), literal, /*IsSigned=*/true)};
}

Expr Expr::like(Value *other) const {
  if (type()->isVectorTy() && !other->getType()->isVectorTy())
    other = emitter->CreateVectorSplat(elementCount(type()), other);
  return {*emitter, other};
}

Expr Expr::resized(Type *element, bool isSigned) const {
  Type *target = type()->getWithNewType(element->getScalarType());
  return {*emitter, target->isFPOrFPVectorTy() ? emitter->CreateFPCast(value, target)
                                               : emitter->CreateIntCast(value, target, isSigned)};
}

Expr Expr::resized(unsigned integerBits, bool isSigned) const {
  return resized(emitter->getIntNTy(integerBits), isSigned);
}

Expr Expr::as(Type *other) const {
  return {*emitter, emitter->CreateBitOrPointerCast(value, other)};
}

Expr Expr::asInteger() const {
  const unsigned size = type()->isPtrOrPtrVectorTy() ? 64 : bits();
  return as(type()->getWithNewType(emitter->getIntNTy(size)));
}

Expr Expr::operator[](Value *index) const {
  return type()->isVectorTy() ? Expr(*emitter, emitter->CreateExtractElement(value, index)) : *this;
}

Expr Expr::operator[](int index) const { return (*this)[emitter->getInt32(index)]; }

Expr Expr::operator-() const {
  return {*emitter,
          type()->isFPOrFPVectorTy() ? emitter->CreateFNeg(value) : emitter->CreateNeg(value)};
}

Expr Expr::operator~() const { return {*emitter, emitter->CreateNot(value)}; }

Expr Expr::binary(Instruction::BinaryOps integer, Instruction::BinaryOps floating,
                  Value *other) const {
  return {*emitter,
          emitter->CreateBinOp(type()->isFPOrFPVectorTy() ? floating : integer, value, other)};
}

Expr Expr::compare(CmpInst::Predicate integer, CmpInst::Predicate floating, Value *other) const {
  return {*emitter,
          emitter->CreateCmp(type()->isFPOrFPVectorTy() ? floating : integer, value, other)};
}

Expr Expr::applyTo(Intrinsic::ID id, ArrayRef<Value *> operands) const {
  SmallVector<Value *> all(operands);
  // These take a flag that would make the result poison for one input.
  if (id == Intrinsic::abs || id == Intrinsic::ctlz || id == Intrinsic::cttz)
    all.push_back(emitter->getFalse());
  return {*emitter, emitter->CreateIntrinsic(id, {type()}, all)};
}

Expr Expr::select(Value *ifTrue, Value *ifFalse) const {
  return {*emitter, emitter->CreateSelect(value, ifTrue, ifFalse)};
}

} // namespace emu
