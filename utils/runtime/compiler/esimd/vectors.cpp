#include "compiler/esimd/vectors.h"

using namespace llvm;

namespace emu::esimd {
namespace {

constexpr StringLiteral homeMark = "emu.home";

} // namespace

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

AllocaInst *newHome(Emitter &emit, Type *type) {
  const std::uint64_t bytes = emit.kernel.layout().getTypeStoreSize(type);
  AllocaInst *home = emit.variable(ArrayType::get(emit.getInt8Ty(), bytes));
  home->setAlignment(Align(std::min<std::uint64_t>(PowerOf2Ceil(bytes), 64)));
  return home;
}

Expr atHome(Emitter &emit, Type *type, AllocaInst *home) {
  const Expr vector = emit.loadInternal(type, home);
  cast<Instruction>(*vector).setMetadata(homeMark, MDNode::get(emit.getContext(), {}));
  return vector;
}

bool isAtHome(const Value *vector) {
  const auto *load = dyn_cast<LoadInst>(vector);
  return load && load->hasMetadata(homeMark);
}

Staged::Staged(const Expr &vector, unsigned spare) : emit(*vector.emitter), type(vector.type()) {
  if (isAtHome(vector)) {
    memory = cast<AllocaInst>(cast<LoadInst>(*vector).getPointerOperand());
  } else {
    memory = newHome(emit, type);
    emit.storeInternal(vector, memory);
  }
  const std::uint64_t bytes = (elementCount(type) + spare) * (vector.bits() / 8);
  if (bytes > memory->getAllocatedType()->getArrayNumElements())
    memory->setAllocatedType(ArrayType::get(emit.getInt8Ty(), bytes));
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
