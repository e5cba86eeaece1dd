// A x B + C. The products are added one by one, as 32-bit integers or in float.
#include "compiler/lowering/arithmetic.h"
#include "compiler/matrix/share.h"

using namespace llvm;

namespace emu::matrix {
namespace {

/// The Cooperative Matrix Operands.
enum Flag : std::uint16_t {
  SignedA = 0x1,
  SignedB = 0x2,
  SignedC = 0x4,
  Saturating = 0x10,
  Bfloat16Factors = 0x40,
  Bfloat16C = 0x80,
  Bfloat16Result = 0x100,
};

/// A float factor is a tf32, of which the hardware ignores these bits.
constexpr std::uint32_t belowTf32 = (1 << 13) - 1;

Expr widened(const Expr &element, bool isSigned, bool isBfloat16) {
  if (element.type()->isFloatingPointTy())
    return element.resized(element.emitter->getFloatTy());
  return isBfloat16 ? bfloat16ToFloat(element) : element.resized(32, isSigned);
}

/// The elements of a factor that this work-item needs, widened.
class Factor {
public:
  /// With `ownColumns`, it is asked only for columns of which this work-item holds every element.
  Factor(Emitter &emit, const Share &share, bool ownColumns, bool isSigned, bool isBfloat16)
      : emit(emit), columns(share.columns), lanes(ownColumns ? emit.kernel.code.subGroupSize : 1) {
    const unsigned count = share.rows * columns / lanes, holders = emit.kernel.code.subGroupSize;
    memory = emit.variable(ArrayType::get(emit.getInt32Ty(), count));
    emit.forEach(count, [&](const Expr &i) {
      Expr element = ownColumns ? share.read(i) : emit.shuffle(share.read(i / holders), i);
      if (element.type()->isFloatTy())
        element = (element.asInteger() & ~belowTf32).as(element.type());
      element = widened(element, isSigned, isBfloat16);
      type = element.type();
      emit.storeInternal(element, emit.offsetPointer(memory, i * 4));
    });
  }

  Expr at(const Expr &row, const Expr &column) const {
    return emit.loadInternal(type,
                             emit.offsetPointer(memory, (row * columns + column) / lanes * 4));
  }

  Type *type = nullptr;

private:
  Emitter &emit;
  const unsigned columns, lanes;
  AllocaInst *memory;
};

} // namespace

void multiplyAndAdd(Call &call, ShareOf shareOf) {
  const Share a = shareOf(call[0]), b = shareOf(call[1]), c = shareOf(call[2]);
  const Share result = shareOf(&call.instruction);
  const std::uint64_t flags = call.size() > 3 ? call.constant(3) : 0;
  if (flags & Saturating)
    throw Unsupported("a matrix product that saturates");
  if (a.columns != b.rows || a.rows != c.rows || b.columns != c.columns || result.rows != c.rows ||
      result.columns != c.columns)
    throw Unsupported("a product of matrices whose shapes do not fit");

  std::optional<Factor> left, right;
  call.groupFunction(Scope::SubGroup, [&]() -> Value * {
    const bool ownColumns = b.columns % call.kernel.code.subGroupSize == 0;
    left.emplace(call, a, false, flags & SignedA, flags & Bfloat16Factors);
    right.emplace(call, b, ownColumns, flags & SignedB, flags & Bfloat16Factors);
    return nullptr;
  });
  result.forEach(call, [&](const Expr &slot, const Expr &row, const Expr &column) {
    const Expr start = widened(c.read(slot), flags & SignedC, flags & Bfloat16C);
    const bool givesReal = result.element->isFloatingPointTy() || (flags & Bfloat16Result);
    if (start.type() != left->type || start.type() != right->type ||
        start.type()->isFloatTy() != givesReal)
      throw Unsupported("a matrix product that mixes integers with floating point");
    AllocaInst *sum = call.variableWith(start);
    call.forEach(a.columns, [&](const Expr &k) {
      const Expr product = left->at(row, k) * right->at(k, column);
      call.CreateStore(call.read(sum) + product, sum);
    });
    const bool packsBfloat16 = givesReal && result.element->isIntegerTy();
    result.write(slot, packsBfloat16 ? floatToBfloat16(call.read(sum))
                                     : call.read(sum).resized(result.element));
  });
}

} // namespace emu::matrix
