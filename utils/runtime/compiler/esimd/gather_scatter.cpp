// Loads and stores with an address for each lane.
#include "compiler/esimd/lanes.h"
#include "compiler/esimd/lowerings.h"
#include "compiler/esimd/vectors.h"
#include "compiler/faults/inject.h"

using namespace llvm;

namespace emu::esimd {
namespace {

/// What one lane accesses: `length` adjacent elements at each of the byte `offsets`.
struct Footprint {
  SmallVector<unsigned> offsets = {0};
  unsigned length = 1;
};

/// DPC++ sets the bits of the channels that it wants, though vc-intrinsics says the opposite.
Footprint channels(std::uint64_t wanted) {
  Footprint footprint{.offsets = {}};
  for (unsigned channel = 0; channel < 4; ++channel)
    if (wanted >> channel & 1)
      footprint.offsets.push_back(4 * channel);
  return footprint;
}

/// A register holds the first element of every lane, then the second, and so on.
Expr transposed(const Expr &matrix, int rows) {
  const int count = elementCount(matrix.type()), columns = count / rows;
  return permute(matrix, count, [&](int i) { return i % rows * columns + i / rows; });
}

/// Calls `access` with a pointer and the place, in lane-major order, of the elements behind it.
void forEachAccess(Lanes lanes, const Footprint &footprint, Type *data, LaneOperation operation,
                   function_ref<void(Expr pointer, Expr first)> access) {
  const unsigned perLane = footprint.offsets.size() * footprint.length;
  if (perLane * lanes.count() != elementCount(data))
    throw Unsupported("a gather or scatter whose data does not fit its lanes");
  if (!lanes.isBlock)
    tamperMask(lanes, operation);
  forEachLane(lanes, [&](const Expr &lane, LanePointer pointerAt) {
    for (const auto &[i, offset] : enumerate(footprint.offsets))
      access(pointerAt(offset), lane * perLane + i * footprint.length);
  });
}

/// Masked lanes keep what `old` has.
Expr gather(const Lanes &lanes, const Expr &old, const Footprint &footprint = {}) {
  const Staged data(
      transposed(inMaskedLanes(lanes, old), elementCount(old.type()) / lanes.count()));
  Type *part =
      footprint.length == 1 ? old.type()->getScalarType() : vectorOf(old.type(), footprint.length);
  forEachAccess(lanes, footprint, old.type(), LaneOperation::Gather,
                [&](const Expr &pointer, const Expr &first) {
                  data.write(first, old.emitter->load(part, pointer));
                });
  return transposed(data.whole(), lanes.count());
}

Value *scatter(const Lanes &lanes, const Expr &values, const Footprint &footprint = {}) {
  const Staged data(transposed(values, elementCount(values.type()) / lanes.count()));
  if (!lanes.isBlock)
    values.emitter->sync(SyncOrigin::Scatter, Scope::WorkItem);
  forEachAccess(lanes, footprint, values.type(), LaneOperation::Scatter,
                [&](const Expr &pointer, const Expr &first) {
                  values.emitter->store(footprint.length == 1
                                            ? data.element(first)
                                            : data.elements(first, footprint.length),
                                        pointer);
                });
  return nullptr;
}

/// For an instruction that does not say what its masked lanes return.
Expr unspecified(Emitter &emit, Type *type) {
  return emit(emit.kernel.variant.has(CheckId::Uninitialised) ? UndefValue::get(type)
                                                              : Constant::getNullValue(type));
}

Lanes pointerLanes(const Expr &pointers, const Expr &mask) {
  const auto *cast = dyn_cast<IntToPtrInst>(&*pointers);
  const Expr addresses = cast ? (*mask.emitter)(cast->getOperand(0)) : pointers.asInteger();
  if (pointers.type()->getPointerAddressSpace() == LocalSpace)
    return lanesFrom(slmStart(*mask.emitter), addresses, mask);
  return lanesAt(addresses.resized(64), mask);
}

/// In svm.gather and svm.scatter an element of 8 or 16 bits has a dword of the register to itself.
int slotsPerElement(const Expr &data) { return std::max(32 / data.bits(), 1U); }

Expr withoutPadding(const Expr &data) {
  const int slots = slotsPerElement(data);
  return permute(data, elementCount(data.type()) / slots, [&](int i) { return i * slots; });
}

Footprint filling(const Expr &data, const Lanes &lanes) {
  return {.length = elementCount(data.type()) / lanes.count()};
}

/// The operands from `first` on are a surface, an offset for all lanes, and one for each.
Lanes surfaceLanes(Call &call, unsigned first, const Expr &mask) {
  return lanesFrom(surfaceStart(call[first]), call[first + 2] + call[first + 1], mask);
}

Lanes svmChannelLanes(Call &call) { return lanesAt(call[4] + call[3], call[0]); }

} // namespace

Value *maskedGather(Call &call) { return gather(pointerLanes(call[0], call[1]), call[2]); }

Value *maskedScatter(Call &call) { return scatter(pointerLanes(call[1], call[2]), call[0]); }

Value *svmGather(Call &call) {
  const Lanes lanes = lanesAt(call[2], call[0]);
  const Expr old = withoutPadding(call[3]);
  const int slots = slotsPerElement(old);
  return permute(gather(lanes, old, filling(old, lanes)), elementCount(call.type()),
                 [&](int i) { return i % slots == 0 ? i / slots : noElement; })
      .as(call.type());
}

Value *svmScatter(Call &call) {
  const Lanes lanes = lanesAt(call[2], call[0]);
  const Expr values = withoutPadding(call[3]);
  return scatter(lanes, values, filling(values, lanes));
}

Value *svmGatherChannels(Call &call) {
  return gather(svmChannelLanes(call), call[5], channels(call.constant(1)));
}

Value *svmScatterChannels(Call &call) {
  return scatter(svmChannelLanes(call), call[5], channels(call.constant(1)));
}

Value *surfaceGather(Call &call) {
  const Lanes lanes = surfaceLanes(call, 2, call[5]);
  Type *inMemory = vectorOf(call.getIntNTy(8 << call.constant(0)), lanes.count());
  return gather(lanes, unspecified(call, inMemory))
      .resized(call.type()->getScalarSizeInBits())
      .as(call.type());
}

Value *surfaceScatter(Call &call) {
  return scatter(surfaceLanes(call, 3, call[0]),
                 call[6].asInteger().resized(8 << call.constant(1)));
}

Value *surfaceGatherChannels(Call &call) {
  return gather(surfaceLanes(call, 2, call[5]), unspecified(call, call.type()),
                channels(call.constant(0)));
}

Value *surfaceScatterChannels(Call &call) {
  return scatter(surfaceLanes(call, 3, call[0]), call[6], channels(call.constant(1)));
}

Value *lscLoad(Call &call) {
  const LscMessage message(call, 11);
  const Expr old = message.narrowed(call.size() > 12 ? call[12] : unspecified(call, call.type()));
  return message.widened(gather(message.lanes, old, filling(old, message.lanes)), call.type());
}

Value *lscStore(Call &call) {
  const LscMessage message(call, 12);
  const Expr values = message.narrowed(call[11]);
  return scatter(message.lanes, values, filling(values, message.lanes));
}

} // namespace emu::esimd
