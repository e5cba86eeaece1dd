// Arithmetic on IR values, written as operators.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <concepts>

namespace emu {

class Emitter;

/// An integer or floating-point value, scalar or vector. A scalar or a literal beside a vector is
/// repeated. Integers compare as signed, and divide and shift right as unsigned.
class Expr {
public:
  Expr(Emitter &emitter, llvm::Value *value) : emitter(&emitter), value(value) {}
  operator llvm::Value *() const { return value; }
  llvm::Value &operator*() const { return *value; }

  llvm::Type *type() const { return value->getType(); }
  unsigned bits() const { return type()->getScalarSizeInBits(); }
  /// A literal, or a scalar, in this value's type.
  Expr like(double literal) const;
  template <std::integral T> Expr like(T literal) const { return likeInteger(literal); }
  Expr like(llvm::Value *other) const;
  Expr like(const Expr &other) const { return like(other.value); }

  /// Converts between integer types, or between floating-point types, keeping the shape.
  Expr resized(llvm::Type *element, bool isSigned = false) const;
  Expr resized(unsigned integerBits, bool isSigned = false) const;
  /// The same bits in another type of the same size.
  Expr as(llvm::Type *other) const;
  Expr asInteger() const;
  /// Of a vector; a scalar is its own only element.
  Expr operator[](llvm::Value *index) const;
  Expr operator[](int index) const;

  /// Applies an overloaded intrinsic to this value and the others.
  template <typename... Others> Expr apply(llvm::Intrinsic::ID id, const Others &...others) const {
    return applyTo(id, {value, like(others)...});
  }
  /// This is a condition.
  template <typename Other> Expr choose(const Expr &ifTrue, const Other &ifFalse) const {
    return select(ifTrue, ifTrue.like(ifFalse));
  }

#define EMU_OPERATOR(symbol, function, integer, floating)                                          \
  template <typename Other> Expr operator symbol(const Other &other) const {                       \
    return function(llvm::CmpInst::integer, llvm::CmpInst::floating, like(other));                 \
  }
  EMU_OPERATOR(+, binary, Add, FAdd)
  EMU_OPERATOR(-, binary, Sub, FSub)
  EMU_OPERATOR(*, binary, Mul, FMul)
  EMU_OPERATOR(/, binary, UDiv, FDiv)
  EMU_OPERATOR(%, binary, URem, FRem)
  EMU_OPERATOR(&, binary, And, And)
  EMU_OPERATOR(|, binary, Or, Or)
  EMU_OPERATOR(^, binary, Xor, Xor)
  EMU_OPERATOR(<<, binary, Shl, Shl)
  EMU_OPERATOR(>>, binary, LShr, LShr)
  EMU_OPERATOR(<, compare, ICMP_SLT, FCMP_OLT)
  EMU_OPERATOR(<=, compare, ICMP_SLE, FCMP_OLE)
  EMU_OPERATOR(>, compare, ICMP_SGT, FCMP_OGT)
  EMU_OPERATOR(>=, compare, ICMP_SGE, FCMP_OGE)
#undef EMU_OPERATOR
  template <typename Other> Expr is(const Other &other) const {
    return compare(llvm::CmpInst::ICMP_EQ, llvm::CmpInst::FCMP_OEQ, like(other));
  }
  template <typename Other> Expr isNot(const Other &other) const { return ~is(other); }
  /// Compares as unsigned.
  template <typename Other> Expr below(const Other &other) const {
    return compare(llvm::CmpInst::ICMP_ULT, llvm::CmpInst::FCMP_OLT, like(other));
  }
  Expr operator-() const;
  Expr operator~() const;

  Emitter *emitter;

private:
  Expr likeInteger(std::int64_t literal) const;
  Expr binary(llvm::Instruction::BinaryOps integer, llvm::Instruction::BinaryOps floating,
              llvm::Value *other) const;
  Expr compare(llvm::CmpInst::Predicate integer, llvm::CmpInst::Predicate floating,
               llvm::Value *other) const;
  Expr applyTo(llvm::Intrinsic::ID id, llvm::ArrayRef<llvm::Value *> operands) const;
  Expr select(llvm::Value *ifTrue, llvm::Value *ifFalse) const;

  llvm::Value *value;
};

/// One for a scalar.
unsigned elementCount(const llvm::Type *type);

} // namespace emu
