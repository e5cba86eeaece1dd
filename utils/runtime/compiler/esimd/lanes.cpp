#include "compiler/esimd/lanes.h"

#include "compiler/esimd/lowerings.h"
#include "compiler/esimd/vectors.h"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace emu::esimd {
namespace {

/// Far more than the headers and a user's own arithmetic put between a pointer and its use.
constexpr unsigned maxSumDepth = 6;

/// The pointer whose address is a term of this sum, in every lane.
Value *commonPointer(Value *sum, unsigned depth = 0) {
  if (depth > maxSumDepth)
    return nullptr;
  if (auto *address = dyn_cast<PtrToIntInst>(sum))
    return sum->getType()->isVectorTy() ? nullptr : address->getPointerOperand();
  if (Value *repeated = getSplatValue(sum))
    return commonPointer(repeated, depth + 1);
  if (auto *add = dyn_cast<BinaryOperator>(sum); add && add->getOpcode() == Instruction::Add)
    for (Value *term : add->operands())
      if (Value *pointer = commonPointer(term, depth + 1))
        return pointer;
  return nullptr;
}

Lanes lscLanes(Call &call, unsigned surfaceOperand) {
  constexpr std::uint64_t transposed = 2;
  const StringRef memory = intrinsicName(call.symbol).rsplit('.').second;
  Expr places = call[10];
  if (call.constant(4) != 1 || call.constant(5) != 0)
    places = places * call.constant(4) + call.signedConstant(5);
  Lanes lanes = memory == "stateless" ? lanesAt(places, call[0])
                : memory == "slm"     ? lanesFrom(slmStart(call), places, call[0])
                                  : lanesFrom(surfaceStart(call[surfaceOperand]), places, call[0]);
  lanes.isBlock = call.constant(8) == transposed;
  return lanes;
}

} // namespace

bool Lanes::inSlm() const {
  return base && base->getType()->getPointerAddressSpace() == LocalSpace;
}

Lanes lanesAt(const Expr &addresses, const Expr &mask) {
  Emitter &emit = *addresses.emitter;
  const Expr all = asVector(addresses);
  if (Value *base = commonPointer(addresses);
      base && base->getType()->getPointerAddressSpace() != LocalSpace)
    return lanesFrom(emit(base), all - emit.addressOf(base), mask);
  return {nullptr, all, all.like(mask)};
}

Lanes lanesFrom(const Expr &base, const Expr &offsets, const Expr &mask) {
  const Expr all = asVector(offsets);
  return {base, all, all.like(mask)};
}

void forEachLane(const Lanes &lanes, function_ref<void(Expr, LanePointer)> body) {
  Emitter &emit = *lanes.offsets.emitter;
  const Staged offsets(lanes.offsets);
  const auto *known = dyn_cast<Constant>(&*lanes.mask);
  std::optional<Staged> flags;
  if (!known || !known->isAllOnesValue())
    flags.emplace(lanes.mask.resized(8));

  const Expr instruction = emit.int32(emit.kernel.laneInstructions++);
  forEachUnrolled(emit, lanes.count(), [&](const Expr &lane) {
    emit.onlyIf(flags ? flags->element(lane).isNot(0) : emit(emit.getTrue()), [&] {
      const Expr offset = offsets.element(lane);
      const Expr start = lanes.base ? emit.offsetPointer(lanes.base, offset)
                                    : offset.as(emit.getPtrTy(GenericSpace));
      body(lane, [&](unsigned bytes) {
        const Expr pointer = bytes == 0 ? start : emit.offsetPointer(start, emit.int64(bytes));
        if (lanes.isBlock || !emit.kernel.variant.checks)
          return pointer;
        return emit.primitive(Primitive::OfLane, pointer.type(), {pointer, lane, instruction});
      });
    });
  });
}

Expr inMaskedLanes(const Lanes &lanes, const Expr &old) {
  Emitter &emit = *old.emitter;
  if (!emit.kernel.variant.has(CheckId::Uninitialised))
    return old;
  const auto *mask = dyn_cast<Constant>(&*lanes.mask);
  return mask && mask->isAllOnesValue() ? emit(UndefValue::get(old.type()))
                                        : emit.primitive(Primitive::MaskedLanes, old.type(), {old});
}

LscMessage::LscMessage(Call &call, unsigned surfaceOperand)
    : lanes(lscLanes(call, surfaceOperand)) {
  // u8, u16, u32, u64; then u8 and u16 in the low end of a dword, and u16 in the high end.
  constexpr std::array<unsigned, 7> sizes = {8, 16, 32, 64, 8, 16, 16};
  const std::uint64_t dataSize = call.constant(6);
  if (dataSize - 1 >= sizes.size())
    throw Unsupported("an LSC message of data size " + Twine(dataSize));
  bits = sizes[dataSize - 1];
  shift = dataSize == sizes.size() ? 16 : 0;
}

Expr LscMessage::narrowed(const Expr &data) const {
  const Expr integers = asVector(data).asInteger();
  return (shift == 0 ? integers : integers >> shift).resized(bits);
}

Expr LscMessage::widened(const Expr &data, Type *type) const {
  const Expr integers = data.resized(type->getScalarSizeInBits());
  return (shift == 0 ? integers : integers << shift).as(type);
}

} // namespace emu::esimd
