// Faults that run the wrong lanes of an ESIMD intrinsic.
#include "compiler/esimd/lanes.h"
#include "compiler/esimd/vectors.h"
#include "compiler/faults/inject.h"

using namespace llvm;

namespace emu {
namespace {

using esimd::Lanes;
using esimd::permute;

bool ignoresMask(StringRef fault, const Lanes &lanes, LaneOperation operation) {
  if (operation == LaneOperation::Gather)
    return fault == "gather-mask-ignored";
  if (operation == LaneOperation::Scatter)
    return fault == "scatter-mask-ignored";
  return fault == "mask-ignored" || (fault == "mask-ignored-slm" && lanes.inSlm()) ||
         (fault == "mask-ignored-lsc" && operation == LaneOperation::LscAtomic);
}

Expr atomicMask(StringRef fault, const Lanes &lanes) {
  Emitter &emit = *lanes.mask.emitter;
  const int count = lanes.count();
  const auto withLast = [&](bool runs) {
    return emit.withElement(lanes.mask, emit.getInt32(count - 1), emit.getInt1(runs));
  };
  const auto wrappedAt = [&](int period) {
    return permute(lanes.mask, count, [&](int i) { return i % period; });
  };
  if (fault == "mask-ignored-last-lane")
    return withLast(true);
  if (fault == "odd-width-lane-lost" && !isPowerOf2_32(count))
    return withLast(false);
  if (fault == "mask-wraps-at-8")
    return wrappedAt(8);
  if (fault == "mask-wraps-at-16")
    return wrappedAt(16);
  if (fault == "aliased-lanes-merged") {
    const auto before = [&](const Expr &all) {
      return permute(all, count, [](int i) { return i - 1; });
    };
    const Expr aliased = before(lanes.offsets).is(lanes.offsets);
    return lanes.mask & ~(before(lanes.mask) & aliased);
  }
  return lanes.mask;
}

} // namespace

void tamperMask(Lanes &lanes, LaneOperation operation) {
  const StringRef fault = lanes.mask.emitter->kernel.variant.fault;
  if (ignoresMask(fault, lanes, operation))
    lanes.mask = lanes.mask.like(-1);
  else if (operation == LaneOperation::Atomic || operation == LaneOperation::LscAtomic)
    lanes.mask = atomicMask(fault, lanes);
}

} // namespace emu
