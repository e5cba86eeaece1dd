// Fences and barriers. A barrier that is signalled and awaited apart is one word of local memory,
// which counts the producers and consumers that have arrived, and the phases that are complete.
#include "compiler/esimd/lowerings.h"
#include "compiler/lowering/atomics.h"

#include <llvm/IR/ValueSymbolTable.h>

using namespace llvm;

namespace emu::esimd {
namespace {

constexpr unsigned namedBarriers = 32;
/// The work-group's own barrier follows the named ones.
constexpr unsigned groupBarrierId = namedBarriers;
constexpr unsigned barrierCount = namedBarriers + 1;

constexpr unsigned counterBits = std::bit_width(maxGroupSize);
constexpr std::uint32_t counterMask = (1U << counterBits) - 1;
constexpr unsigned phaseShift = 2 * counterBits;

enum Role : std::uint8_t { ProducerAndConsumer, Producer, Consumer };

/// The private array that holds the phase in which this thread signalled each barrier.
constexpr StringLiteral phasesName = "emu.signalled.phases";
/// Set on the calls of `barrier` that count their threads, as the halves of one do.
constexpr StringLiteral splitAttribute = "emu.split";

Expr stateOf(Emitter &emit, const Expr &id) {
  return emit.offsetPointer(emit.localScratch("barriers", 4 * barrierCount), id * 4);
}

Expr signalledPhaseOf(Emitter &emit, const Expr &id) {
  Value *phases = emit.kernel.body->getValueSymbolTable()->lookup(phasesName);
  if (!phases)
    throw Unsupported("a split or named barrier outside an ESIMD kernel");
  return emit.offsetPointer(phases, id * 4);
}

Expr readState(Emitter &emit, const Expr &id) {
  const Expr state = atomicLoad(emit, emit.getInt32Ty(), stateOf(emit, id),
                                AtomicOrdering::SequentiallyConsistent);
  markInternal(state);
  return state;
}

void markHalf(SyncOrigin half, const Expr &id, const Expr &phase) {
  id.emitter->sync(half, Scope::WorkGroup, nullptr, nullptr, phase * barrierCount + id);
}

Expr signalledPhase(const Expr &id) {
  Emitter &emit = *id.emitter;
  return emit.loadInternal(emit.getInt32Ty(), signalledPhaseOf(emit, id));
}

/// A thread for which this phase has no room left belongs to the next, and waits for it.
void signal(const Expr &id, const Expr &role, const Expr &producers, const Expr &consumers) {
  Emitter &emit = *id.emitter;
  const Expr arrival = role.isNot(int{Consumer}).resized(32) | role.isNot(int{Producer}).resized(32)
                                                                   << counterBits;
  const Expr complete = producers | consumers << counterBits;
  emit.repeat([&] {
    const Expr old = readState(emit, id), phase = old >> phaseShift;
    const Expr counts = (old & ((1U << phaseShift) - 1)) + arrival;
    const Expr hasRoom =
        ((counts & counterMask) <= producers) & ((counts >> counterBits) <= consumers);
    const Expr next = counts.is(complete).choose((phase + 1) << phaseShift, old + arrival);
    emit.storeInternal(phase, signalledPhaseOf(emit, id));
    Value *exchange = emit.CreateAtomicCmpXchg(stateOf(emit, id), old, hasRoom.choose(next, old),
                                               {}, AtomicOrdering::SequentiallyConsistent,
                                               AtomicOrdering::SequentiallyConsistent);
    markInternal(exchange);
    return ~(hasRoom & emit.CreateExtractValue(exchange, 1));
  });
  markHalf(SyncOrigin::Arrival, id, signalledPhase(id));
}

void await(const Expr &id) {
  Emitter &emit = *id.emitter;
  const Expr signalled = signalledPhase(id);
  emit.repeat([&] { return (readState(emit, id) >> phaseShift).is(signalled); });
  markHalf(SyncOrigin::Wait, id, signalled);
}

void signalGroup(Emitter &emit) {
  const Expr threads =
      (emit.kernel.code.esimd ? emit.groupItems() : emit.subGroupCount()).resized(32);
  signal(emit.int32(groupBarrierId), emit.int32(ProducerAndConsumer), threads, threads);
}

Expr namedId(const Expr &id) { return id.resized(32) % namedBarriers; }

/// On x86 only a fence that other work-groups can observe costs an instruction.
Value *emitFence(Call &call, bool beyondGroup) {
  call.CreateFence(beyondGroup ? AtomicOrdering::SequentiallyConsistent
                               : AtomicOrdering::AcquireRelease);
  return nullptr;
}

} // namespace

Value *fence(Call &call) {
  // The headers put one before each barrier, for the work-group's sake.
  const auto *next = dyn_cast<CallInst>(call.instruction.getNextNode());
  call.sync(SyncOrigin::Fence, Scope::WorkItem, call.scopeValue(Scope::Device));
  return emitFence(call, !next || !next->getCalledOperand()->getName().contains("barrier"));
}

Value *lscFence(Call &call) {
  // The scopes that follow `tile` are wider. The one before it is a sub-slice, for which no launch
  // can choose its work-groups.
  constexpr std::uint64_t groupScope = 0, tileScope = 2, slm = 3;
  const Scope scope = call.constant(3) < tileScope ? Scope::WorkGroup : Scope::Device;
  const std::uint32_t memory =
      call.constant(1) == slm ? semantics::localMemory : semantics::globalMemory;
  call.sync(SyncOrigin::Fence, Scope::WorkItem, call.scopeValue(scope),
            call.int32(semantics::acquireRelease | memory));
  return emitFence(call, call.constant(3) != groupScope);
}

Value *barrier(Call &call) {
  if (!call.instruction.hasFnAttr(splitAttribute)) {
    call.sync(SyncOrigin::Barrier, Scope::WorkGroup, call.scopeValue(Scope::Device));
    call.barrier();
    return nullptr;
  }
  signalGroup(call);
  await(call.int32(groupBarrierId));
  return nullptr;
}

Value *splitBarrier(Call &call) {
  if (call.constant(0) != 0)
    signalGroup(call);
  else
    await(call.int32(groupBarrierId));
  return nullptr;
}

Value *namedBarrier(Call &call) {
  if (call.constant(0) != 0)
    signal(namedId(call[1]), call.int32(ProducerAndConsumer), call[2].resized(32),
           call[2].resized(32));
  else
    await(namedId(call[1]));
  return nullptr;
}

Value *namedBarrierArrive(Call &call) {
  signal(namedId(call[0]), call[1], call[2].resized(32), call[3].resized(32));
  return nullptr;
}

void prepareBarriers(Kernel &kernel) {
  // Under invoke_simd, only one work-item of each sub-group comes to a barrier.
  const bool splits = !callsNamed(*kernel.body, "sbarrier").empty() ||
                      (!kernel.code.esimd && !callsNamed(*kernel.body, "barrier").empty());
  if (!splits && callsNamed(*kernel.body, "nbarrier").empty())
    return;
  // One thread's whole barrier may meet another's two halves.
  if (splits)
    for (CallInst *whole : callsNamed(*kernel.body, "barrier"))
      whole->addFnAttr(Attribute::get(whole->getContext(), splitAttribute));

  Emitter emit(kernel, &kernel.body->getEntryBlock().front());
  Constant *zeros = Constant::getNullValue(FixedVectorType::get(emit.getInt32Ty(), barrierCount));
  AllocaInst *phases = emit.variable(ArrayType::get(emit.getInt32Ty(), barrierCount));
  phases->setName(phasesName);
  emit.storeInternal(zeros, phases);
  emit.storeInternal(zeros, stateOf(emit, emit.int32(0)));
  emit.barrier();
}

} // namespace emu::esimd
