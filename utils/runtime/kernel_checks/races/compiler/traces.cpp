#include "kernel_checks/races/compiler/traces.h"

#include "compiler/cpu/context.h"
#include "compiler/cpu/lanes.h"

using namespace llvm;

namespace emu::races {
namespace {

constexpr char traceAction = 't', stepAction = 's', fencesAction = 'f';

enum TraceOperand : std::uint8_t {
  TracedSite,
  TracedAddress, ///< Lane 0's; or a vector, if the lanes have no stride.
  TracedStride,
  TracedActor, ///< Lane 0's, counted from the work-group's first.
  TracedLanes,
};

/// Further traces always call the engine, which keeps the time to compile in bounds.
constexpr std::uint64_t maxInlineTraces = 256;

Expr emitAction(Emitter &emit, char action, Type *result, ArrayRef<Value *> operands) {
  CallInst *call = emitCheck(emit, CheckId::Races, result, operands, action);
  // The engine may look at the values that earlier writes left in their records.
  call->getCalledFunction()->setMemoryEffects(MemoryEffects::readOnly() |
                                              MemoryEffects::inaccessibleMemOnly());
  return emit(call);
}

/// The result of `ifTrue`, which is seldom the one to run, or of `ifFalse`.
Value *rarelyEither(Emitter &emit, Value *condition, function_ref<Value *()> ifTrue,
                    function_ref<Value *()> ifFalse) {
  SmallVector<std::pair<Value *, BasicBlock *>, 2> results;
  const auto keep = [&](Value *result) { results.emplace_back(result, emit.GetInsertBlock()); };
  emit.rarely(condition, [&] { keep(ifTrue()); }, [&] { keep(ifFalse()); });
  PHINode *phi = emit.CreatePHI(emit.getPtrTy(), 2);
  for (const auto &[value, block] : results)
    phi->addIncoming(value, block);
  return phi;
}

Expr stateField(Emitter &emit, std::size_t offset) {
  return emit.offsetPointer(checkState(emit, CheckId::Races), emit.int64(offset));
}

Expr stepCounter(Emitter &emit) {
  const Expr thread =
      emit.load(emit.getInt32Ty(), contextField(emit, offsetof(GroupContext, thread)));
  const Expr steps =
      loadInvariant(emit, emit.getPtrTy(), stateField(emit, offsetof(GroupState, steps)));
  return emit.offsetPointer(steps, thread.resized(64) * sizeof(std::uint32_t));
}

class TraceLowering {
public:
  TraceLowering(Emitter &emit, CallInst &check)
      : emit(emit), check(check), index(factsOf(emit.kernel)[Cursors]++),
        site(emit.kernel.code.sites[constantOperand(check, TracedSite)]),
        scattered(operand(TracedAddress).type()->isVectorTy()),
        valueBytes(keepsValues(site) ? site.bytes * emit.kernel.code.width : 0) {}

  Value *lower() {
    // A seed shuffles the threads, which leaves little to predict.
    const Variant &variant = emit.kernel.variant;
    if (!variant.optimised || variant.seeded || index >= maxInlineTraces)
      return callEngine();
    const Expr actor =
        emit.load(emit.getInt64Ty(), stateField(emit, offsetof(GroupState, firstActor))) +
        operand(TracedActor);
    return scattered ? extendScattered(actor) : extendStrided(actor);
  }

private:
  Expr operand(TraceOperand i) const { return emit(check.getArgOperand(i)); }

  Expr field(std::size_t offset) const {
    const Expr cursors =
        loadInvariant(emit, emit.getPtrTy(), stateField(emit, offsetof(GroupState, cursors)));
    return emit.offsetPointer(cursors, emit.int64(index * sizeof(Cursor) + offset));
  }
  Expr read(std::size_t offset) const { return emit.load(emit.getInt64Ty(), field(offset)); }

  /// Zero if the cursor's state is that of this thread with these lanes.
  Expr stateMismatch(const Expr &lanes) const {
    Expr state = lanes.resized(64);
    if (factsOf(emit.kernel)[HasSteps])
      state = state | emit.load(emit.getInt32Ty(), stepCounter(emit)).resized(64) << 32;
    return state ^ read(offsetof(Cursor, state));
  }

  Expr isFull() const {
    const Expr count = read(offsetof(Cursor, count));
    return count.is(read(offsetof(Cursor, capacity)));
  }

  Expr addRecord(std::uint64_t bytes) const {
    const Expr count = read(offsetof(Cursor, count));
    emit.store(count + 1, field(offsetof(Cursor, count)));
    return emit.offsetPointer(emit.load(emit.getPtrTy(), field(offsetof(Cursor, records))),
                              count * bytes);
  }

  Value *callEngine() const {
    SmallVector<Value *> operands{emit.int32(index), operand(TracedSite), operand(TracedActor),
                                  operand(TracedLanes)};
    if (scattered)
      emit.store(operand(TracedAddress), stateField(emit, offsetof(GroupState, addresses)));
    else
      operands.append({operand(TracedAddress), operand(TracedStride)});
    return callHook(emit, scattered ? "emu_trace_scattered" : "emu_trace", emit.getPtrTy(),
                    operands);
  }

  Value *extendStrided(const Expr &actor) const {
    const Expr address = operand(TracedAddress);
    Expr differences = address ^ read(offsetof(Cursor, address));
    differences = differences | (actor ^ read(offsetof(Cursor, actor)));
    Expr misses = (differences | stateMismatch(operand(TracedLanes))).isNot(0);
    if (valueBytes > 0)
      misses = misses | isFull();
    const auto extend = [&]() -> Value * {
      emit.store(address + read(offsetof(Cursor, addressStep)), field(offsetof(Cursor, address)));
      emit.store(actor + read(offsetof(Cursor, actorStep)), field(offsetof(Cursor, actor)));
      return addRecord(valueBytes);
    };
    return rarelyEither(emit, misses, [&] { return callEngine(); }, extend);
  }

  Value *extendScattered(const Expr &actor) const {
    const unsigned width = emit.kernel.code.width;
    const Expr offsets = operand(TracedAddress) - read(offsetof(Cursor, address));
    const Expr inReach =
        offsets.below(read(offsetof(Cursor, reach))).as(emit.getIntNTy(width)).resized(32);
    const Expr later = actor - read(offsetof(Cursor, actor));
    Expr misses = (stateMismatch(emit.int32(1)) | later >> 32).isNot(0);
    misses = misses | (operand(TracedLanes) & ~inReach).isNot(0);
    const auto extend = [&]() -> Value * {
      const Expr record = addRecord(scatterBytes(width) + valueBytes);
      const auto at = [&](std::size_t offset) {
        return emit.offsetPointer(record, emit.int64(offset));
      };
      emit.store(later.resized(32), at(offsetof(ScatterHeader, actor)));
      emit.store(operand(TracedLanes), at(offsetof(ScatterHeader, lanes)));
      emit.store(offsets.resized(32), at(sizeof(ScatterHeader)));
      return at(scatterBytes(width));
    };
    return rarelyEither(emit, misses | isFull(), [&] { return callEngine(); }, extend);
  }

  Emitter &emit;
  CallInst &check;
  const std::uint64_t index;
  const Site &site;
  const bool scattered;
  const std::uint64_t valueBytes;
};

} // namespace

Expr emitTrace(Emitter &emit, std::uint32_t site, Value *address, Value *actor) {
  const Expr values = emitAction(emit, traceAction, emit.getPtrTy(),
                                 {emit.int32(site), address, emit.int64(0), actor, emit.int32(1)});
  const Expr lane = emit.primitive(Primitive::Lane, emit.getInt64Ty());
  return emit.offsetPointer(values, lane * emit.kernel.code.sites[site].bytes);
}

void emitStep(Emitter &emit) { emitAction(emit, stepAction, emit.getVoidTy(), {}); }

void emitBarrierFences(Emitter &emit, Value *fences) {
  emitAction(emit, fencesAction, emit.getVoidTy(), {fences});
}

Value *widenTrace(LaneEmitter &emit, CallInst &check, Value *mask) {
  if (actionOf(check) == stepAction) {
    emitStep(emit);
    return nullptr;
  }
  if (actionOf(check) == fencesAction) {
    const Expr fences = emit.vectorOf(check.getArgOperand(0));
    emitBarrierFences(emit, emit.shapeOf(check.getArgOperand(0)).isUniform()
                                ? &*emit.scalarOf(check.getArgOperand(0))
                                : emit.CreateOrReduce(emit(mask).choose(fences, 0)));
    return nullptr;
  }
  Value *address = check.getArgOperand(TracedAddress);
  const Shape shape = emit.shapeOf(address);
  const auto trace = [&](Value *addresses, std::int64_t stride) -> Value * {
    return emitAction(emit, traceAction, emit.getPtrTy(),
                      {check.getArgOperand(TracedSite), emit.CreateFreeze(addresses),
                       emit.int64(stride), emit.scalarOf(check.getArgOperand(TracedActor)),
                       emit.maskBits(mask)});
  };
  const auto scattered = [&] { return trace(emit.vectorOf(address), 0); };
  const auto strided = [&] { return trace(emit.scalarOf(address), shape.stride); };
  if (shape.kind != Shape::Guarded)
    return shape.kind == Shape::Strided ? strided() : scattered();
  return rarelyEither(emit, ~emit(emit.CreateFreeze(emit.guardOf(address))), scattered, strided);
}

Value *lowerTrace(Emitter &emit, CallInst &check) {
  if (actionOf(check) == traceAction)
    return TraceLowering(emit, check).lower();
  if (actionOf(check) == fencesAction) {
    emit.store(check.getArgOperand(0), stateField(emit, offsetof(GroupState, fences)));
  } else {
    const Expr counter = stepCounter(emit);
    emit.store(emit.load(emit.getInt32Ty(), counter) + 1, counter);
  }
  return nullptr;
}

} // namespace emu::races
