#include "compiler/matrix/share.h"

using namespace llvm;

namespace emu::matrix {
namespace {

/// The integer parameters of the type.
enum Parameter : std::uint8_t { ScopeParameter, Rows, Columns };

/// Eight times the largest that a card offers.
constexpr std::uint64_t maxElements = 1 << 14;

} // namespace

bool isMatrix(const Type *type) {
  return type->isTargetExtTy() && type->getTargetExtName() == "spirv.CooperativeMatrixKHR";
}

Share::Share(Emitter &emit, Type *matrixType) {
  const auto &type = cast<TargetExtType>(*matrixType);
  element = type.getTypeParameter(0);
  rows = type.getIntParameter(Rows);
  columns = type.getIntParameter(Columns);
  if (type.getIntParameter(ScopeParameter) != static_cast<unsigned>(Scope::SubGroup))
    throw Unsupported("a matrix that is not held by a sub-group");
  if (const unsigned bits = element->getScalarSizeInBits(); bits < 8 || bits > 8 * slotBytes)
    throw Unsupported("a matrix of " + Twine(bits) + "-bit elements");
  if (const std::uint64_t count = std::uint64_t{rows} * columns; count == 0 || count > maxElements)
    throw Unsupported("a matrix of " + Twine(count) + " elements; the limit is " +
                      Twine(maxElements));
  slots = divideCeil(rows * columns, emit.kernel.code.subGroupSize);
  memory = emit.variable(ArrayType::get(emit.getInt32Ty(), slots));
}

Expr Share::length(Emitter &emit) const {
  const unsigned lanes = emit.kernel.code.subGroupSize;
  if (rows * columns % lanes == 0)
    return emit.int32(slots);
  return (emit.int32(rows * columns + lanes - 1) - emit.subGroupLocalId().resized(32)) / lanes;
}

std::pair<Expr, Expr> Share::rowAndColumn(const Expr &slot) const {
  Emitter &emit = *slot.emitter;
  const Expr index = slot * emit.kernel.code.subGroupSize + emit.subGroupLocalId().resized(32);
  return {index / columns, index % columns};
}

void Share::forEach(Emitter &emit, function_ref<void(Expr, Expr, Expr)> body) const {
  emit.forRange(emit.int32(0), length(emit), emit.int32(1), [&](const Expr &slot) {
    const auto [row, column] = rowAndColumn(slot);
    body(slot, row, column);
  });
}

Expr Share::read(const Expr &slot) const {
  Emitter &emit = *slot.emitter;
  return emit.loadInternal(element, emit.offsetPointer(memory, slot * slotBytes));
}

void Share::write(const Expr &slot, Value *value) const {
  Emitter &emit = *slot.emitter;
  emit.storeInternal(value, emit.offsetPointer(memory, slot * slotBytes));
}

} // namespace emu::matrix
