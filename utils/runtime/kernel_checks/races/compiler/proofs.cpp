#include "kernel_checks/races/compiler/proofs.h"

#include "compiler/roots.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>

using namespace llvm;

namespace emu::races {
namespace {

using Instructions = SetVector<const Instruction *>;

/// Looks through the Object primitives that stand for the kernel's variables.
Value *ultimateRoot(const AccessMark &access) {
  Value *root = access.root;
  while (root && primitiveOf(root) == Primitive::Object)
    root = rootOf(cast<CallInst>(root)->getArgOperand(0));
  return root;
}

bool isInLocalMemory(const Kernel &kernel, const AccessMark &access) {
  const Value *root = ultimateRoot(access);
  return kernel.code.sites[access.site].promise == Promise::Local ||
         (root && primitiveOf(root) == Primitive::LocalMemory);
}

/// Whether it changes memory that other work-items can reach.
bool writesShared(const Kernel &kernel, const AccessMark &access) {
  const Site &site = kernel.code.sites[access.site];
  return writes(site.access()) && !isPrivateRoot(access.root);
}

std::optional<std::uint64_t> argumentBehind(const AccessMark &access) {
  const Value *root = ultimateRoot(access);
  return root ? argumentOffsetOf(root) : std::nullopt;
}

/// Adds what can run before these instructions, up to and including the nearest barriers.
void spreadBackwards(Instructions &reached, const Instructions &barriers) {
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (barriers.contains(reached[i]))
      continue;
    if (const Instruction *previous = reached[i]->getPrevNode())
      reached.insert(previous);
    else
      for (const BasicBlock *block : predecessors(reached[i]->getParent()))
        reached.insert(block->getTerminator());
  }
}

/// Adds what can run after these instructions and before any barrier.
void spreadForwards(Instructions &reached, const Instructions &barriers) {
  const auto reach = [&](const Instruction *next) {
    if (!barriers.contains(next))
      reached.insert(next);
  };
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (const Instruction *next = reached[i]->getNextNode())
      reach(next);
    else
      for (const BasicBlock *block : successors(reached[i]))
        reach(&block->front());
  }
}

Instructions barriersOfLocalMemory(const Marks &marks) {
  Instructions barriers;
  for (const SyncMark &sync : marks.syncs) {
    const auto *scope = dyn_cast<ConstantInt>(sync.scope);
    const auto *fences = dyn_cast<ConstantInt>(sync.semantics);
    if (sync.participants == Scope::WorkGroup &&
        (sync.origin == SyncOrigin::Barrier || sync.origin == SyncOrigin::GroupFunction) && scope &&
        static_cast<Scope>(scope->getZExtValue()) <= Scope::WorkGroup && fences &&
        (fences->getZExtValue() & semantics::localMemory))
      barriers.insert(sync.call);
  }
  return barriers;
}

} // namespace

DenseSet<std::uint32_t> sitesBeforeAnyBarrier(const Kernel &kernel, const Marks &marks) {
  Instructions first;
  first.insert(&kernel.body->getEntryBlock().front());
  spreadForwards(first, barriersOfLocalMemory(marks));
  DenseSet<std::uint32_t> sites;
  for (const AccessMark &access : marks.accesses)
    if (first.contains(access.instruction) && isInLocalMemory(kernel, access))
      sites.insert(access.site);
  return sites;
}

DenseSet<std::uint32_t> quietLocalReads(const Kernel &kernel, const Marks &marks) {
  const Instructions barriers = barriersOfLocalMemory(marks);
  // ESIMD threads may meet at different calls.
  if (kernel.hasEsimd || barriers.empty())
    return {};

  // Every work-item leaves from the same barrier, though each may then go its own way.
  Instructions busy;
  for (const AccessMark &access : marks.accesses)
    if (writesShared(kernel, access) && !argumentBehind(access))
      busy.insert(access.instruction);
  spreadBackwards(busy, barriers);
  spreadForwards(busy, barriers);

  DenseSet<std::uint32_t> quiet;
  for (const AccessMark &access : marks.accesses)
    if (kernel.code.sites[access.site].kind == SiteKind::Read && isInLocalMemory(kernel, access) &&
        !busy.contains(access.instruction))
      quiet.insert(access.site);
  return quiet;
}

std::optional<std::vector<std::uint64_t>> writtenArguments(const Kernel &kernel,
                                                           const Marks &marks) {
  SetVector<std::uint64_t, std::vector<std::uint64_t>> offsets;
  for (const AccessMark &access : marks.accesses) {
    if (!writesShared(kernel, access) || isInLocalMemory(kernel, access))
      continue;
    const std::optional<std::uint64_t> offset = argumentBehind(access);
    if (!offset)
      return std::nullopt;
    offsets.insert(*offset);
  }
  return offsets.takeVector();
}

DenseMap<const AccessMark *, const AccessMark *> findUpdates(const Kernel &kernel,
                                                             const Marks &marks) {
  // There the stretches differ between the versions of a kernel, which share their sites.
  if (kernel.hasEsimd)
    return DenseMap<const AccessMark *, const AccessMark *>();
  DenseMap<const Value *, const AccessMark *> lastLoads;
  DenseMap<const AccessMark *, const AccessMark *> updates;
  for (const AccessMark &access : marks.accesses) {
    if (access.atomic) {
      lastLoads.clear();
    } else if (isa<LoadInst>(access.instruction)) {
      lastLoads[*access.pointer] = &access;
    } else if (const AccessMark *load = lastLoads.lookup(*access.pointer);
               load && isa<StoreInst>(access.instruction) && load->stretch == access.stretch &&
               load->size == access.size && load->lane == access.lane &&
               kernel.code.sites[load->site].line == kernel.code.sites[access.site].line) {
      updates.try_emplace(load, &access);
    }
  }
  return updates;
}

} // namespace emu::races
