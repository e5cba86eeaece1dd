// Matrix products, C + A x B. A and C are row-major. Each dword of B holds a piece of one column.
#include "compiler/esimd/lowerings.h"
#include "compiler/esimd/vectors.h"
#include "compiler/lowering/arithmetic.h"

using namespace llvm;

namespace emu::esimd {
namespace {

/// The values of dpas_argument_type.
enum class Precision : std::uint8_t { U2 = 3, S2, U4, S4, U8, S8, Bf16, Half, Tf32 = 12 };

unsigned bitsOf(Precision precision) {
  switch (precision) {
  case Precision::U2:
  case Precision::S2:
    return 2;
  case Precision::U4:
  case Precision::S4:
    return 4;
  case Precision::U8:
  case Precision::S8:
    return 8;
  case Precision::Bf16:
  case Precision::Half:
    return 16;
  case Precision::Tf32:
    return 32;
  }
  throw Unsupported("DPAS of precision " + Twine(static_cast<int>(precision)));
}

bool isReal(Precision precision) { return precision >= Precision::Bf16; }

/// The element that begins at bit `shift` of each dword, as a float or an i32.
Expr unpack(const Expr &dwords, unsigned shift, Precision precision) {
  Emitter &emit = *dwords.emitter;
  const auto shaped = [&](Type *element) { return dwords.type()->getWithNewType(element); };
  switch (precision) {
  case Precision::Tf32:
    return (dwords & 0xffff'e000).as(shaped(emit.getFloatTy()));
  case Precision::Bf16:
    return bfloat16ToFloat((dwords >> shift).resized(16));
  case Precision::Half:
    return (dwords >> shift).resized(16).as(shaped(emit.getHalfTy())).resized(emit.getFloatTy());
  case Precision::S2:
  case Precision::S4:
  case Precision::S8: {
    const unsigned rest = 32 - bitsOf(precision);
    return emit(emit.CreateAShr(dwords << (rest - shift), rest));
  }
  default:
    return (dwords >> shift) & ((1U << bitsOf(precision)) - 1);
  }
}

/// Unpacks a matrix `step` dwords at a time. Element j of the dwords of step s goes to row
/// s * (elements in a dword) + j, and the rows are `step` long.
Staged unpackRows(const Expr &matrix, unsigned step, Precision precision) {
  Emitter &emit = *matrix.emitter;
  const unsigned dwords = matrix.type()->getPrimitiveSizeInBits() / 32;
  const unsigned perDword = 32 / bitsOf(precision);
  const Staged packed(matrix.as(vectorOf(emit.getInt32Ty(), dwords)));
  Type *element = isReal(precision) ? emit.getFloatTy() : emit.getInt32Ty();
  const Staged rows(emit(UndefValue::get(vectorOf(element, dwords * perDword))));
  emit.forEach(dwords / step, [&](const Expr &s) {
    const Expr part = packed.elements(s * step, step);
    for (unsigned j = 0; j < perDword; ++j)
      rows.write((s * perDword + j) * step, unpack(part, j * bitsOf(precision), precision));
  });
  return rows;
}

struct Product {
  Expr b, a;
  Precision bPrecision, aPrecision;
  unsigned depth, rows;
};

/// `c` and the result are float, half, bfloat16 as its bits, or i32.
Value *multiplyAdd(const Product &product, Expr c, Type *result) {
  Emitter &emit = *c.emitter;
  const unsigned aBits = bitsOf(product.aPrecision), bBits = bitsOf(product.bPrecision);
  const unsigned rows = product.rows, columns = elementCount(result) / std::max(rows, 1U);
  const unsigned inner = product.depth * std::min(32 / std::max(aBits, bBits), 8U);
  const unsigned aDwords = product.a.type()->getPrimitiveSizeInBits() / 32;
  if (aDwords * 32 != rows * inner * aBits ||
      product.b.type()->getPrimitiveSizeInBits() != inner * columns * bBits ||
      isReal(product.aPrecision) != isReal(product.bPrecision))
    throw Unsupported("DPAS of matrices that do not fit together");

  const bool real = isReal(product.aPrecision);
  if (real)
    c = c.type()->isIntOrIntVectorTy() ? bfloat16ToFloat(c) : c.resized(emit.getFloatTy());
  const Staged sums(c), b = unpackRows(product.b, columns, product.bPrecision);
  const Staged a = unpackRows(product.a, aDwords, product.aPrecision);
  const unsigned aPerDword = 32 / aBits;

  // Several rows at a time hide the latency of the additions; more would not fit the registers.
  const unsigned together = rows % 4 == 0 ? 4 : rows % 2 == 0 ? 2 : 1;
  emit.forEach(rows / together, [&](const Expr &group) {
    SmallVector<AllocaInst *> partial;
    for (unsigned i = 0; i < together; ++i)
      partial.push_back(
          emit.variableWith(sums.elements((group * together + i) * columns, columns)));
    emit.forEach(inner, [&](const Expr &k) {
      const Expr bRow = b.elements(k * columns, columns);
      const Expr aColumn = k % aPerDword * aDwords + k / aPerDword;
      for (unsigned i = 0; i < together; ++i) {
        const Expr factor = a.element(aColumn + (group * together + i) * (inner / aPerDword));
        const Expr sum = emit.read(partial[i]);
        // The products are exact, so fusing changes nothing.
        emit.CreateStore(real ? bRow.apply(Intrinsic::fmuladd, factor, sum) : bRow * factor + sum,
                         partial[i]);
      }
    });
    for (unsigned i = 0; i < together; ++i)
      sums.write((group * together + i) * columns, emit.read(partial[i]));
  });
  return real && result->isIntOrIntVectorTy() ? floatToBfloat16(sums.whole())
                                              : sums.whole().resized(result);
}

/// The even thread of a pair brings the first half of A, and the odd one the second.
Expr joinHalves(const Expr &half) {
  Emitter &emit = *half.emitter;
  const unsigned count = elementCount(half.type());
  const Staged own(half), whole(emit(UndefValue::get(vectorOf(half.type(), 2 * count))));
  const Expr side = emit.subGroupLocalId().resized(32), otherSide = side ^ 1;
  whole.write(side * count, half);
  emit.forEach(count, [&](const Expr &i) {
    const Expr theirs = emit.shuffle(own.element(i), otherSide);
    whole.write(otherSide * count + i, theirs);
  });
  return whole.whole();
}

} // namespace

Value *dpas(Call &call) {
  const auto byte = [&](unsigned operand) {
    return static_cast<std::uint8_t>(call.constant(operand));
  };
  return multiplyAdd({call[1], call[2], Precision{byte(3)}, Precision{byte(4)}, byte(5), byte(6)},
                     call[0], call.type());
}

Value *dpasWithInfo(Call &call) {
  const StringRef name = intrinsicName(call.symbol);
  const unsigned first = name.ends_with(".nosrc0") ? 0 : 1;
  const auto byte = [&](int i) {
    return static_cast<std::uint8_t>(call.constant(first + 2) >> 8 * i);
  };
  const Expr a = name.starts_with("dpasw") ? joinHalves(call[first + 1]) : call[first + 1];
  return multiplyAdd({call[first], a, Precision{byte(0)}, Precision{byte(1)}, byte(2), byte(3)},
                     first == 0 ? call(Constant::getNullValue(call.type())) : call[0], call.type());
}

} // namespace emu::esimd
