// The memory accesses of a widened thread: as one block where the lanes' addresses allow it.
#include "compiler/cpu/lanes.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {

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
  const auto together = [&]() -> Value * {
    if (shape.stride != 0)
      return stored ? CreateMaskedStore(stored, scalarOf(pointer), alignment, mask)
                    : CreateMaskedLoad(type, scalarOf(pointer), alignment, mask, idle);
    if (!stored)
      return CreateVectorSplat(width, load(element, scalarOf(pointer)));
    return store((*this)(stored)[maskBits(mask).apply(Intrinsic::ctlz) ^ 31], scalarOf(pointer));
  };
  if (shape.kind == Shape::Varying ||
      (shape.stride != 0 && shape.stride != static_cast<std::int64_t>(bits / 8)))
    return scattered();
  if (shape.kind == Shape::Strided)
    return together();
  AllocaInst *loaded = stored ? nullptr : variable(type);
  const auto keep = [&](Value *result) {
    if (loaded)
      CreateStore(result, loaded);
  };
  rarely(
      ~(*this)(CreateFreeze(guardOf(pointer))), [&] { keep(scattered()); },
      [&] { keep(together()); });
  return loaded ? &*read(loaded) : nullptr;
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
