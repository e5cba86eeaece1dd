// Has each access to shared memory noted, and tells the engine what orders the accesses.
#include "compiler/roots.h"
#include "kernel_checks/races/compiler/proofs.h"
#include "kernel_checks/races/compiler/traces.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu::races {
namespace {

/// A longer memcpy or memset is left to the engine.
constexpr std::uint64_t maxCopiedBytes = 128;
/// From the device to the work-item.
constexpr std::uint32_t atomicScopes = 4;

/// DPC++ gives a kernel of parallel_for_work_group local variables with these names.
bool isHierarchical(const Kernel &kernel) {
  return any_of(kernel.module.globals(), [](const llvm::GlobalVariable &variable) {
    variable.removeDeadConstantUsers();
    const StringRef name = variable.getName();
    return variable.getAddressSpace() == LocalSpace && !variable.use_empty() &&
           (name.contains("__SYCLKernel") || name.starts_with("ArgShadow") ||
            name.starts_with("WGCopy"));
  });
}

void prepare(Kernel &kernel) {
  factsOf(kernel).resize(WrittenArguments);
  factsOf(kernel)[Hierarchical] = isHierarchical(kernel);
  // Atomics order nothing in a kernel that never looks at what they read. That is settled before
  // the lowering, whose code differs between the versions of a kernel.
  factsOf(kernel)[NeedsClocks] = any_of(allOf<CallInst>(*kernel.body), [](const CallInst *call) {
    return !call->use_empty() && call->getCalledOperand()->getName().contains_insensitive("atomic");
  });
}

bool mayHave(const Value *semantics, std::uint32_t bits) {
  const auto *known = dyn_cast<ConstantInt>(semantics);
  return !known || (known->getZExtValue() & bits);
}

bool mayBeWiderThan(const Value *scope, Scope other) {
  const auto *known = dyn_cast<ConstantInt>(scope);
  return !known || static_cast<Scope>(known->getZExtValue()) < other;
}

void gatherFacts(Kernel &kernel, const Marks &marks) {
  std::vector<std::uint64_t> &facts = factsOf(kernel);
  bool acquires = false, releases = false, splits = false;
  const auto note = [&](const Value *scope, const Value *order) {
    const auto *known = dyn_cast<ConstantInt>(scope);
    facts[HasNarrowScopes] |= !known || static_cast<Scope>(known->getZExtValue()) > Scope::Device;
    acquires |= mayHave(order, semantics::acquiring);
    releases |= mayHave(order, semantics::releasing);
    facts[ReachesDevice] |= mayBeWiderThan(scope, Scope::WorkGroup) &&
                            mayHave(order, semantics::acquiring | semantics::releasing);
  };
  for (const AccessMark &access : marks.accesses)
    if (access.atomic) {
      note(access.atomic->scope, access.atomic->semantics);
      note(access.atomic->scope, access.atomic->failureSemantics);
    }
  for (const SyncMark &sync : marks.syncs) {
    splits |= sync.origin == SyncOrigin::Wait;
    if (mayBeWiderThan(sync.scope, sync.participants))
      note(sync.scope, sync.semantics);
  }
  facts[NeedsClocks] = splits || (facts[NeedsClocks] && acquires && releases);
  facts[HasSyncs] = facts[NeedsClocks] || !marks.syncs.empty();
  const std::optional<std::vector<std::uint64_t>> written = writtenArguments(kernel, marks);
  facts[WritesAnywhere] = !written;
  if (written)
    append_range(facts, *written);
}

Expr actorOf(Emitter &emit, Value *lane = nullptr) {
  if (!emit.kernel.code.esimd)
    return emit.localIndex();
  const Expr number = (emit(lane ? lane : emit.getInt32(noLane)) + 1).resized(64);
  return (emit.localIndex() << esimdLaneBits) +
         number.apply(Intrinsic::umin, (1 << esimdLaneBits) - 1);
}

void tracePlain(Kernel &kernel, const AccessMark &access) {
  Emitter emit(kernel, access.instruction);
  const Site &site = kernel.code.sites[access.site];
  const Expr address = emit.addressOf(*access.pointer), actor = actorOf(emit, access.lane);
  if (auto *block = dyn_cast<MemIntrinsic>(access.instruction);
      block && (site.bytes == 0 || (site.bytes > maxCopiedBytes && keepsValues(site)))) {
    const auto *fill = dyn_cast<MemSetInst>(block);
    const Expr source = fill ? emit(fill->getValue()).resized(64)
                             : emit.addressOf(cast<MemTransferInst>(block)->getRawSource());
    callHook(emit, fill ? "emu_trace_fill" : "emu_trace_copy", emit.getVoidTy(),
             {emit.int32(access.site), actor, address, access.size, source});
    return;
  }
  if (site.bytes == 0)
    return;
  const Expr values = emitTrace(emit, access.site, address, actor);
  if (!keepsValues(site))
    return;
  if (auto *store = dyn_cast<StoreInst>(access.instruction))
    markInternal(emit.CreateAlignedStore(store->getValueOperand(), values, Align()));
  else if (auto *fill = dyn_cast<MemSetInst>(access.instruction))
    markInternal(emit.CreateMemSet(values, fill->getValue(), site.bytes, Align()));
  else
    markInternal(emit.CreateMemCpy(values, Align(),
                                   cast<MemTransferInst>(access.instruction)->getRawSource(),
                                   Align(), site.bytes));
}

/// Comes after the instruction, since what it acquires is ordered before the access itself.
void callAtomicHook(Emitter &emit, const AccessMark &access, std::uint32_t site) {
  Instruction *atomic = access.instruction;
  const Expr wrote = emit(isa<AtomicCmpXchgInst>(atomic) ? emit.CreateExtractValue(atomic, 1)
                                                         : emit.getInt1(!isa<LoadInst>(atomic)));
  const Expr order = isa<AtomicCmpXchgInst>(atomic) ? wrote.choose(emit(access.atomic->semantics),
                                                                   access.atomic->failureSemantics)
                                                    : emit(access.atomic->semantics);
  callHook(emit, "emu_atomic", emit.getVoidTy(),
           {emit.int32(site), actorOf(emit, access.lane), emit.addressOf(*access.pointer), order,
            emit.int32(!isa<StoreInst>(atomic)), wrote.resized(32)});
}

void traceAtomic(Kernel &kernel, const AccessMark &access) {
  Emitter emit(kernel, access.instruction->getNextNode());
  const auto traceAs = [&](std::uint32_t site) {
    if (factsOf(kernel)[NeedsClocks])
      callAtomicHook(emit, access, site);
    else
      emitTrace(emit, site, emit.addressOf(*access.pointer), actorOf(emit, access.lane));
  };
  const auto withLock = [&](Emitter &at, StringRef hook) {
    // Under a seed there is one host thread, which may leave the work-group in between.
    if (factsOf(kernel)[NeedsClocks] && !kernel.variant.seeded)
      callHook(at, hook, at.getVoidTy(), {});
  };
  Emitter before(kernel, access.instruction);
  withLock(before, "emu_lock_atomics");
  if (isa<ConstantInt>(access.atomic->scope)) {
    traceAs(access.site);
  } else {
    const Expr scope = emit(access.atomic->scope).apply(Intrinsic::umax, unsigned(Scope::Device));
    for (std::uint32_t site = access.site; site < access.site + atomicScopes; ++site)
      emit.onlyIf(scope.is(emit.scopeValue(kernel.code.sites[site].scope)), [&] { traceAs(site); });
  }
  withLock(emit, "emu_unlock_atomics");
}

void traceSync(Kernel &kernel, const SyncMark &sync) {
  Emitter emit(kernel, sync.call);
  const bool clocks = factsOf(kernel)[NeedsClocks];
  const auto step = [&] {
    factsOf(kernel)[HasSteps] = true;
    emitStep(emit);
  };
  const auto half = [&](StringRef hook, Scope participants) {
    if (clocks)
      callHook(emit, hook, emit.getVoidTy(),
               {actorOf(emit), emit.scopeValue(participants), sync.barrier, sync.semantics});
  };
  const auto fence = [&] {
    if (clocks && mayBeWiderThan(sync.scope, sync.participants))
      callHook(emit, "emu_fence", emit.getVoidTy(), {actorOf(emit), sync.scope, sync.semantics});
  };
  if (sync.origin == SyncOrigin::Scatter) {
    // Under invoke_simd, the work-item would get out of step with its sub-group.
    if (kernel.code.esimd)
      step();
  } else if (sync.origin == SyncOrigin::Arrival) {
    fence();
    half("emu_arrive", sync.participants);
  } else if (sync.participants == Scope::WorkGroup && sync.origin != SyncOrigin::Wait) {
    const Expr scope = emit(sync.scope), group = emit(emit.scopeValue(Scope::WorkGroup));
    const Expr spaces =
        emit(sync.semantics) | (factsOf(kernel)[Hierarchical] ? semantics::allMemory : 0);
    const Expr fences = (spaces & semantics::allMemory) | (scope < group).resized(32) * wideFence;
    emitBarrierFences(emit, clocks ? fences : (scope <= group).choose(fences, 0));
    if (!clocks)
      emit.onlyIf(scope.is(emit.scopeValue(Scope::SubGroup)), step);
  } else if (sync.origin != SyncOrigin::Fence) {
    half("emu_wait", sync.participants);
    fence();
    if (!clocks)
      step();
  } else {
    fence();
    // DPC++ compiles the barrier of a non-uniform group to a fence, and relies on lock-step.
    if (!kernel.wantsLockStep)
      return;
    half("emu_arrive", Scope::SubGroup);
    half("emu_wait", Scope::SubGroup);
    if (!clocks)
      step();
  }
}

void instrument(Kernel &kernel, const Marks &marks) {
  gatherFacts(kernel, marks);
  DenseSet<std::uint32_t> skipped = quietLocalReads(kernel, marks);
  if (factsOf(kernel)[Hierarchical])
    skipped.insert_range(sitesBeforeAnyBarrier(kernel, marks));
  for (const auto &[load, store] : findUpdates(kernel, marks)) {
    skipped.insert(load->site);
    kernel.code.sites[store->site].updates = true;
  }
  for (const AccessMark &access : marks.accesses) {
    if (skipped.contains(access.site) || isPrivateRoot(access.root) ||
        access.pointer->get()->getType()->getPointerAddressSpace() == ConstantSpace)
      continue;
    if (access.atomic)
      traceAtomic(kernel, access);
    else
      tracePlain(kernel, access);
  }
  for (const SyncMark &sync : marks.syncs)
    traceSync(kernel, sync);
}

} // namespace

extern const CheckPass pass = {.id = CheckId::Races,
                               .prepare = prepare,
                               .instrument = instrument,
                               .widen = widenTrace,
                               .lower = lowerTrace};

} // namespace emu::races
