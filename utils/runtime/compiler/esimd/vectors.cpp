#include "compiler/esimd/vectors.h"

using namespace llvm;

namespace emu::esimd {

FixedVectorType *vectorOf(Type *element, unsigned count) {
  return FixedVectorType::get(element->getScalarType(), count);
}

Expr asVector(const Expr &value) {
  return value.as(vectorOf(value.type(), elementCount(value.type())));
}

Expr permute(const Expr &vector, unsigned count, function_ref<int(int)> source) {
  Emitter &emit = *vector.emitter;
  const int size = elementCount(vector.type());
  SmallVector<int> indices;
  for (unsigned i = 0; i < count; ++i) {
    const int index = source(i);
    indices.push_back(index >= 0 && index < size ? index : size);
  }
  if (ShuffleVectorInst::isIdentityMask(indices, size) && indices.front() == 0)
    return asVector(vector);
  const Expr first = asVector(vector);
  return emit(emit.CreateShuffleVector(first, Constant::getNullValue(first.type()), indices));
}

Staged::Staged(const Expr &vector, unsigned spare)
    : emit(*vector.emitter), type(vector.type()),
      memory(emit.variable(
          spare == 0 ? type : ArrayType::get(type->getScalarType(), elementCount(type) + spare))) {
  // A vector's own alignment is its size, which would leave large gaps.
  memory->setAlignment(Align(32));
  emit.storeInternal(vector, memory);
}

Expr Staged::pointerTo(const Expr &index) const {
  return emit(emit.CreateInBoundsGEP(type->getScalarType(), memory, {index.resized(64)}));
}

Expr Staged::element(const Expr &index) const {
  return emit.loadInternal(type->getScalarType(), pointerTo(index));
}

Expr Staged::elements(const Expr &first, unsigned count) const {
  return emit.loadInternal(vectorOf(type, count), pointerTo(first));
}

void Staged::write(const Expr &first, Value *value) const {
  emit.storeInternal(value, pointerTo(first));
}

Expr Staged::whole() const { return emit.loadInternal(type, memory); }

void forEachUnrolled(Emitter &emit, unsigned count, function_ref<void(Expr)> body) {
  constexpr unsigned maxCopies = 32;
  if (!emit.kernel.variant.optimised || count > maxCopies)
    return emit.forEach(count, body);
  for (unsigned i = 0; i < count; ++i)
    body(emit.int32(i));
}

} // namespace emu::esimd
