#include "compiler/lowering/root_barrier.h"

#include "compiler/lowering/atomics.h"

using namespace llvm;

namespace emu {
namespace {

/// Counts this work-group in, and polls until the count has reached a multiple of them all.
void meetOtherGroups(Emitter &emit) {
  constexpr AtomicOrdering order = AtomicOrdering::SequentiallyConsistent;
  Type *word = emit.getInt64Ty();
  const Expr header = emit.primitive(Primitive::Arguments, emit.getPtrTy());
  const auto field = [&](std::size_t offset) {
    return emit.load(word, emit.offsetPointer(header, emit.int64(offset)));
  };
  const Expr arrivals = field(offsetof(LaunchHeader, rootArrivals)).as(emit.getPtrTy());
  const Expr groups = field(offsetof(LaunchHeader, rootGroups));
  const Expr earlier = atomicUpdate(emit, AtomicRMWInst::Add, arrivals, emit.int64(1), order);
  markInternal(earlier);
  const Expr goal = (earlier / groups + 1) * groups;
  emit.repeat([&] {
    const Expr count = atomicLoad(emit, word, arrivals, order);
    markInternal(count);
    return count.below(goal);
  });
}

} // namespace

void emitRootBarrier(Emitter &emit) {
  const auto gatherGroup = [&] {
    emit.sync(SyncOrigin::Barrier, Scope::WorkGroup);
    emit.barrier();
  };
  emit.kernel.code.hasRootBarrier = true;
  gatherGroup();
  emit.onlyIf(emit.localIndex().is(0), [&] {
    emit.sync(SyncOrigin::Arrival, Scope::Device);
    meetOtherGroups(emit);
    emit.sync(SyncOrigin::Wait, Scope::Device);
  });
  gatherGroup();
}

} // namespace emu
