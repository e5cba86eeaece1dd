// Threads take turns, so one that waits on memory has to let the others run.
#include "compiler/cpu/context.h"
#include "compiler/cpu/stages.h"
#include "compiler/roots.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace emu {
namespace {

/// The time to compile a kernel grows with the square of its pauses.
constexpr std::size_t maxPlainYields = 32;

bool isPrivateVariable(Value *pointer) { return isPrivateRoot(rootOf(pointer)); }

/// Whether a value that another thread may change can steer the loop.
bool watchesMemory(const Loop &loop) {
  SmallVector<Instruction *> all;
  for (BasicBlock *block : loop.blocks())
    append_range(all, make_pointer_range(*block));
  const bool fenced = any_of(all, IsaPred<FenceInst>);
  SetVector<Instruction *> watched;
  for (Instruction *instruction : all)
    if (!instruction->getType()->isVoidTy() &&
        (instruction->isAtomic() || instruction->isVolatile() ||
         (fenced && isa<LoadInst>(instruction) && !isPrivateVariable(instruction->getOperand(0)))))
      watched.insert(instruction);
  for (std::size_t i = 0; i < watched.size(); ++i)
    for (User *user : watched[i]->users()) {
      auto *next = cast<Instruction>(user);
      if (!loop.contains(next))
        continue;
      // What goes into a private variable is not followed further.
      if (next->isTerminator() || (isa<StoreInst>(next) && isPrivateVariable(next->getOperand(1))))
        return true;
      watched.insert(next);
    }
  return false;
}

/// Whether the loop goes round only after a compare-exchange has failed, to try again with the
/// value that it found. Left alone it would then succeed, so it waits for no one.
bool onlyRetries(const Loop &loop) {
  using namespace PatternMatch;
  const BasicBlock *latch = loop.getLoopLatch();
  const auto *branch = dyn_cast<BranchInst>(latch->getTerminator());
  Value *pair = nullptr, *expected = nullptr;
  const auto found = m_ExtractValue<0>(m_Value(pair));
  if (!branch || !branch->isConditional() ||
      !match(branch->getCondition(),
             m_c_SpecificICmp(branch->getSuccessor(0) == loop.getHeader() ? CmpInst::ICMP_NE
                                                                          : CmpInst::ICMP_EQ,
                              found, m_Value(expected))))
    return false;
  auto *exchange = dyn_cast<AtomicCmpXchgInst>(pair);
  const auto *carried = dyn_cast<PHINode>(expected);
  return exchange && exchange->getCompareOperand() == expected && carried &&
         carried->getParent() == loop.getHeader() &&
         match(carried->getIncomingValueForBlock(latch), m_ExtractValue<0>(m_Specific(exchange)));
}

void pauseAt(Emitter &emit, SiteKind kind) {
  emit.primitive(Primitive::Pause, emit.getVoidTy(), {emit.newSite(kind)});
}

/// The condition under which an instruction shows that its thread is getting somewhere, or null.
Value *progressBy(Emitter &emit, Instruction &instruction) {
  if (primitiveOf(&instruction) == Primitive::Clock)
    return emit.getTrue();
  const SmallVector<Use *, 2> pointers = accessedPointers(instruction);
  if (pointers.empty() || isa<LoadInst>(instruction) || isPrivateVariable(*pointers.back()))
    return nullptr;
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    const Expr written =
        emit(buildAtomicRMWValue(update->getOperation(), emit, update, update->getValOperand()));
    return written.asInteger().isNot(emit(update).asInteger());
  }
  if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return emit(exchange->getNewValOperand()).isNot(exchange->getCompareOperand()) &
           emit.CreateExtractValue(exchange, 1);
  return emit.getTrue();
}

void noteProgress(Kernel &kernel, Instruction &instruction) {
  Emitter emit(kernel, instruction.getNextNode());
  if (Value *progress = progressBy(emit, instruction)) {
    const Expr field = contextField(emit, offsetof(GroupContext, progressed));
    emit.store(emit.load(emit.getInt32Ty(), field) | emit(progress).resized(32), field);
  }
}

std::vector<Loop *> loopsThatMayNotEnd(Function &body, DominatorTree &dominators, LoopInfo &loops) {
  const TargetLibraryInfoImpl libraries(body.getParent()->getTargetTriple());
  TargetLibraryInfo library(libraries);
  AssumptionCache assumptions(body);
  ScalarEvolution evolution(body, library, assumptions, dominators, loops);
  std::vector<Loop *> found;
  for (Loop *loop : loops.getLoopsInPreorder())
    if (!evolution.hasLoopInvariantBackedgeTakenCount(loop))
      found.push_back(loop);
  return found;
}

} // namespace

void insertPauses(Kernel &kernel) {
  const std::vector<Instruction *> original = allOf(*kernel.body);
  DominatorTree dominators(*kernel.body);
  LoopInfo loops(dominators);
  std::vector<std::pair<Loop *, bool>> open;
  for (Loop *loop : loopsThatMayNotEnd(*kernel.body, dominators, loops))
    open.emplace_back(loop, watchesMemory(*loop) && !onlyRetries(*loop));

  for (const auto [loop, polls] : open) {
    BasicBlock *header = loop->getHeader();
    const DebugLoc line = header->getTerminator()->getDebugLoc();
    Emitter emit(kernel, loop->getLoopPreheader()->getTerminator());
    emit.SetCurrentDebugLocation(line);
    // For the state dump, which another host thread writes.
    emit.store(emit.newSite(polls ? SiteKind::Poll : SiteKind::Loop),
               contextField(emit, offsetof(GroupContext, loop)))
        ->setVolatile(true);
    if (polls) {
      kernel.code.polls = true;
      BasicBlock *backEdge = SplitEdge(loop->getLoopLatch(), header, &dominators, &loops);
      emit.SetInsertPoint(backEdge->getTerminator());
      emit.SetCurrentDebugLocation(line);
      pauseAt(emit, SiteKind::Poll);
    }
  }
  if (kernel.code.polls)
    for (Instruction *instruction : original)
      if (!instruction->isTerminator() && !isa<PHINode>(instruction))
        noteProgress(kernel, *instruction);
}

void insertYields(Kernel &kernel, const Marks &marks) {
  SmallPtrSet<const Value *, 8> writtenRoots;
  for (const AccessMark &access : marks.accesses)
    if (writes(kernel.code.sites[access.site].access()))
      writtenRoots.insert(access.root);
  // In the order of their worth: an update is lost between a load and its store.
  SetVector<Instruction *> atomics, plain;
  for (const bool stores : {true, false})
    for (const AccessMark &access : marks.accesses) {
      const Site &site = kernel.code.sites[access.site];
      // Whole ESIMD instructions take turns, not their lanes.
      const bool isLane = access.lane != ConstantInt::get(access.lane->getType(), noLane);
      if (access.atomic)
        atomics.insert(access.instruction);
      else if (writes(site.access()) == stores && site.privateBytes == 0 && !isLane &&
               writtenRoots.contains(access.root) && plain.size() < maxPlainYields)
        plain.insert(access.instruction);
    }
  for (const SyncMark &sync : marks.syncs)
    if (sync.origin == SyncOrigin::Scatter && plain.size() < maxPlainYields)
      plain.insert(sync.call);
  for (Instruction *instruction : concat<Instruction *const>(atomics, plain)) {
    Emitter emit(kernel, instruction);
    pauseAt(emit, SiteKind::Yield);
  }
}

} // namespace emu
