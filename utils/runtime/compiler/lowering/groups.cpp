// Barriers, and the functions in which a work-group or a sub-group exchanges values.
#include "compiler/lowering/call.h"
#include "compiler/lowering/monoids.h"
#include "compiler/lowering/root_barrier.h"

using namespace llvm;

namespace emu {
namespace {

Scope participantsOf(Call &call) {
  const auto scope = static_cast<Scope>(call.constant(0));
  if (scope != Scope::WorkGroup && scope != Scope::SubGroup)
    throw Unsupported("a barrier or group function wider than a work-group, in " + call.symbol);
  return scope;
}

bool isSubGroupWide(Call &call) { return participantsOf(call) == Scope::SubGroup; }

/// For a function whose first operand says who takes part.
Lowering ofGroup(Lowering lowering) {
  return [lowering](Call &call) {
    return call.groupFunction(participantsOf(call), [&] { return lowering(call); });
  };
}

/// The result so far of each work-item of the sub-group, its own value included.
Expr scanSubGroup(Emitter &emit, const Monoid &monoid, const Expr &value) {
  const Expr lane = emit.subGroupLocalId();
  AllocaInst *partial = emit.variableWith(value);
  emit.forEach(Log2_32(emit.kernel.code.subGroupSize), [&](const Expr &step) {
    const Expr distance = emit.int64(1) << step.resized(64);
    const Expr own = emit.read(partial);
    const Expr earlier = emit.shuffle(own, lane - distance);
    emit.CreateStore((lane < distance).choose(own, monoid.combine(earlier, own)), partial);
  });
  return emit.read(partial);
}

/// Given each sub-group's total, returns that of the sub-groups up to and including `wanted`.
Expr scanTotals(Emitter &emit, const Monoid &monoid, const Expr &total, const Expr &wanted) {
  const unsigned size = emit.kernel.code.subGroupSize;
  // Reading results from one row while the next inputs go to the other saves a barrier.
  const auto slot = [&](const char *row, const Expr &subGroup) {
    return emit.offsetPointer(emit.localScratch(row, maxGroupSize / size * 8), subGroup * 8);
  };
  const auto input = [&](const Expr &i) {
    return emit.loadInternal(total.type(), slot("inputs", i));
  };
  emit.storeInternal(total, slot("inputs", emit.subGroupId()));
  emit.barrier();
  emit.onlyIf(emit.subGroupId().is(0) & emit.subGroupLocalId().is(0), [&] {
    AllocaInst *sum = emit.variableWith(input(emit.int64(0)));
    emit.storeInternal(emit.read(sum), slot("results", emit.int64(0)));
    emit.forRange(emit.int64(1), emit.subGroupCount(), emit.int64(1), [&](const Expr &i) {
      emit.CreateStore(monoid.combine(emit.read(sum), input(i)), sum);
      emit.storeInternal(emit.read(sum), slot("results", i));
    });
  });
  emit.barrier();
  return emit.loadInternal(total.type(), slot("results", wanted));
}

Expr collectScalar(Emitter &emit, bool subGroup, std::uint64_t operation, const Monoid &monoid,
                   const Expr &value) {
  const Expr lane = emit.subGroupLocalId(), identity = emit(monoid.identity(value.type()));
  const Expr inclusive = scanSubGroup(emit, monoid, value);
  const auto total = [&] { return emit.shuffle(inclusive, emit.subGroupItems() - 1); };
  if (operation == Reduce)
    return subGroup ? total() : scanTotals(emit, monoid, total(), emit.subGroupCount() - 1);
  const Expr within = operation == InclusiveScan
                          ? inclusive
                          : lane.is(0).choose(identity, emit.shuffle(inclusive, lane - 1));
  if (subGroup)
    return within;
  const Expr id = emit.subGroupId();
  const Expr before = scanTotals(emit, monoid, total(), id.apply(Intrinsic::usub_sat, 1));
  return id.is(0).choose(within, monoid.combine(before, within));
}

Expr collect(Emitter &emit, bool subGroup, std::uint64_t operation, const Monoid &monoid,
             const Expr &values) {
  if (operation > ExclusiveScan)
    throw Unsupported("a clustered group operation");
  return emit.fromElements(values.type(), [&](int i) -> Value * {
    // Booleans have no place in memory.
    const Expr value = values.bits() == 1 ? values[i].resized(32) : values[i];
    return collectScalar(emit, subGroup, operation, monoid, value).resized(values.type());
  });
}

Lowering collective(const Monoid &monoid) {
  return ofGroup([monoid](Call &call) -> Value * {
    return collect(call, isSubGroupWide(call), call.constant(1), monoid, call[2]);
  });
}

Lowering vote(const Monoid &monoid) {
  return ofGroup([monoid](Call &call) -> Value * {
    return collect(call, isSubGroupWide(call), Reduce, monoid, call[1].isNot(0))
        .resized(call.type());
  });
}

Value *lowerBroadcast(Call &call) {
  if (isSubGroupWide(call))
    return call.shuffle(call[1], call[2]);
  Expr chosen = call(call.getTrue());
  const unsigned dimensions = elementCount(call[2].type());
  for (unsigned d = 0; d < dimensions; ++d) {
    const Expr own = dimensions == 1
                         ? call.localIndex()
                         : call.primitive(Primitive::LocalId, call.getInt64Ty(), {call.int32(d)});
    chosen = chosen & own.is(call[2][d].resized(64));
  }
  const Expr slot = call.localScratch("broadcast", 16 * sizeof(std::uint64_t));
  call.onlyIf(chosen, [&] { call.storeInternal(call[1], slot); });
  call.barrier();
  const Expr result = call.loadInternal(call.type(), slot);
  call.barrier();
  return result;
}

void meet(Call &call) {
  if (isSubGroupWide(call))
    call.primitive(Primitive::SubGroupBarrier, call.getVoidTy(),
                   {call.newSite(SiteKind::SubGroupBarrier)});
  else
    call.barrier();
}

Value *lowerControlBarrier(Call &call) {
  if (static_cast<Scope>(call.constant(0)) == Scope::Device) {
    emitRootBarrier(call);
    return nullptr;
  }
  const bool subGroup = isSubGroupWide(call);
  call.sync(subGroup ? SyncOrigin::Arrival : SyncOrigin::Barrier, participantsOf(call), call[1],
            call[2]);
  meet(call);
  if (subGroup)
    call.sync(SyncOrigin::Barrier, Scope::SubGroup, call[1], call[2]);
  return nullptr;
}

/// `source` maps the work-item's own lane and the last operand to the lane that it reads.
Lowering shuffleBy(Expr (*source)(const Expr &own, const Expr &operand)) {
  return ofSubGroup([source](Call &call) -> Value * {
    const unsigned last = call.size() - 1;
    return call.shuffle(call[last - 1], source(call.subGroupLocalId(), call[last].resized(64)));
  });
}

/// Intel's forms shift a window over two values, which follow one another in the lanes.
Lowering shiftWindow(bool down) {
  return ofSubGroup([down](Call &call) -> Value * {
    const unsigned size = call.kernel.code.subGroupSize;
    const Expr delta = call[2].resized(64);
    const Expr place =
        down ? call.subGroupLocalId() + delta : call.subGroupLocalId() + size - delta;
    const Expr first = call.shuffle(call[0], place);
    if (&*call[0] == &*call[1])
      return first;
    return (place < size).choose(first, call.shuffle(call[1], place));
  });
}

} // namespace

void addGroupFunctions(Builtins &builtins) {
  builtins["ControlBarrier"] = lowerControlBarrier;
  // Waiting for everyone to reach the wait is stricter than a split barrier, and enough for it.
  builtins["ControlBarrierArriveINTEL"] = [](Call &call) -> Value * {
    call.sync(SyncOrigin::Arrival, participantsOf(call), call[1], call[2]);
    return nullptr;
  };
  builtins["ControlBarrierWaitINTEL"] = [](Call &call) -> Value * {
    meet(call);
    call.sync(SyncOrigin::Wait, participantsOf(call), call[1], call[2]);
    return nullptr;
  };

  for (const Monoid &monoid : monoids())
    builtins["Group" + monoid.name] = builtins["Group" + monoid.name + "KHR"] = collective(monoid);
  builtins["GroupAll"] = vote(monoidNamed("LogicalAnd"));
  builtins["GroupAny"] = vote(monoidNamed("LogicalOr"));
  builtins["GroupBroadcast"] = ofGroup(lowerBroadcast);

  builtins["SubgroupShuffleINTEL"] = shuffleBy([](const Expr &, const Expr &lane) { return lane; });
  builtins["SubgroupShuffleXorINTEL"] = builtins["GroupNonUniformShuffleXor"] =
      shuffleBy([](const Expr &own, const Expr &mask) { return own ^ mask; });
  builtins["GroupNonUniformShuffleDown"] =
      shuffleBy([](const Expr &own, const Expr &delta) { return own + delta; });
  builtins["GroupNonUniformShuffleUp"] =
      shuffleBy([](const Expr &own, const Expr &delta) { return own - delta; });
  builtins["SubgroupShuffleDownINTEL"] = shiftWindow(true);
  builtins["SubgroupShuffleUpINTEL"] = shiftWindow(false);
}

} // namespace emu
