// The memory accesses of a widened thread: as one block where the lanes' addresses allow it.
#include "compiler/cpu/lanes.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {
namespace {

/// Up to this many elements apart, a block with gaps is quicker to reach than each element.
constexpr std::int64_t maxBlockStep = 8;

/// Sets the elements `step` apart, with zeros in between and up to a power of two.
Value *spread(Emitter &emit, Value *vector, unsigned step) {
  if (step == 1)
    return vector;
  const unsigned count = elementCount(vector->getType());
  SmallVector<int> sources(PowerOf2Ceil(count * step), count);
  for (unsigned i = 0; i < count; ++i)
    sources[i * step] = i;
  return emit.CreateShuffleVector(vector, Constant::getNullValue(vector->getType()), sources);
}

} // namespace

Value *LaneEmitter::emitAccess(Instruction &access, Value *mask) {
  Type *element = getLoadStoreType(&access);
  const std::uint64_t bits = kernel.layout().getTypeSizeInBits(element);
  if (access.isAtomic() || access.isVolatile() || bits < 8 || !has_single_bit(bits))
    return emitLaneByLane(access, mask);
  Value *pointer = getLoadStorePointerOperand(&access);
  Value *stored = isa<StoreInst>(access) ? &*vectorOf(access.getOperand(0)) : nullptr;
  Type *type = wideType(element);
  // Zeros, so that the idle lanes hold nothing that slows arithmetic down.
  Value *idle = Constant::getNullValue(type);
  const Align alignment(1);

  const auto scattered = [&]() -> Value * {
    return stored ? CreateMaskedScatter(stored, vectorOf(pointer), alignment, mask)
                  : CreateMaskedGather(type, vectorOf(pointer), alignment, mask, idle);
  };
  const Shape shape = shapeOf(pointer);
  const std::int64_t bytes = bits / 8, step = shape.stride / bytes;
  const auto together = [&]() -> Value * {
    if (step == 0 && !stored)
      return CreateVectorSplat(width, load(element, scalarOf(pointer)));
    if (step == 0)
      return store((*this)(stored)[maskBits(mask).apply(Intrinsic::ctlz) ^ 31], scalarOf(pointer));
    Value *covered = spread(*this, mask, step);
    if (stored)
      return CreateMaskedStore(spread(*this, stored, step), scalarOf(pointer), alignment, covered);
    Type *block = FixedVectorType::get(element, elementCount(covered->getType()));
    Value *loaded = CreateMaskedLoad(block, scalarOf(pointer), alignment, covered,
                                     Constant::getNullValue(block));
    return step == 1 ? loaded : CreateShuffleVector(loaded, createStrideMask(0, step, width));
  };
  // Only AVX-512 has masks for small elements.
  const bool maySkip = kernel.variant.target == "x86-64-v4" || bytes >= 4;
  if (shape.kind == Shape::Varying || shape.stride % bytes != 0 || step < 0 ||
      (step > 1 && (!maySkip || step > maxBlockStep)))
    return scattered();
  if (shape.kind == Shape::Strided)
    return together();
  const Expr missed = ~(*this)(CreateFreeze(guardOf(pointer)));
  if (!stored)
    return rarelyOr(missed, scattered, together);
  rarely(missed, [&] { scattered(); }, [&] { together(); });
  return nullptr;
}

/// Lanes that update one integer, and ignore its old value, do so with one atomic.
Value *LaneEmitter::emitUpdate(AtomicRMWInst &update, Value *mask) {
  const bool sums = is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, update.getOperation());
  if (!sums || !update.use_empty() || !shapeOf(update.getPointerOperand()).isUniform())
    return emitLaneByLane(update, mask);
  Value *total = CreateAddReduce((*this)(mask).choose(vectorOf(update.getValOperand()), 0));
  return copy(update, [&](Value *operand) -> Value * {
    return operand == update.getValOperand() ? total : scalarOf(operand);
  });
}

} // namespace emu
