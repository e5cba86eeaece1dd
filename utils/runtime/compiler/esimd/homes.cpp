// A register that is indexed by a variable has to be in memory. Copying it there for each access
// would make a loop over its elements quadratic, so all versions of it share one home, and regions
// are read and written in place. The home is only a cache: where two versions are needed at once,
// the one that it does not hold is copied in again.
#include "compiler/esimd/lowerings.h"
#include "compiler/esimd/vectors.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>

using namespace llvm;

namespace emu::esimd {
namespace {

bool isCallOf(const Value *value, StringRef prefix) {
  const auto *call = dyn_cast<CallInst>(value);
  return call && call->arg_size() > 5 && call->getCalledOperand()->getName().starts_with(prefix);
}

bool isRead(const Value *value) { return isCallOf(value, "llvm.genx.rdregion"); }
bool isWrite(const Value *value) { return isCallOf(value, "llvm.genx.wrregion"); }

/// A view of a register in another type is the same register.
Value *withoutCasts(Value *value) {
  while (auto *view = dyn_cast<BitCastInst>(value))
    value = view->getOperand(0);
  return value;
}

using Versions = SetVector<Value *>;

/// What is joined to `start` by writes, phis and casts. Constants join nothing.
Versions versionsOf(Value *start) {
  Versions found;
  found.insert(start);
  const auto derives = [](const Use &use) {
    return isa<PHINode, BitCastInst>(use.getUser()) ||
           (isWrite(use.getUser()) && use.getOperandNo() == 0);
  };
  for (std::size_t i = 0; i < found.size(); ++i)
    if (auto *version = dyn_cast<Instruction>(found[i])) {
      for (Use &operand : version->operands())
        if (derives(operand) && isa<Instruction>(operand))
          found.insert(operand);
      for (Use &use : version->uses())
        if (derives(use))
          found.insert(use.getUser());
    }
  return found;
}

class Home {
public:
  Home(Kernel &kernel, const Versions &versions) : kernel(kernel), versions(versions) {
    Emitter emit(kernel, &kernel.body->getEntryBlock().front());
    memory = newHome(emit, versions.front()->getType());
    // A table of constants is filled once.
    if ((atStart = dyn_cast<Constant>(versions.front())))
      emit.storeInternal(atStart, memory);
  }

  void moveIn() {
    const ReversePostOrderTraversal<Function *> blocks(kernel.body);
    for (bool changed = true; std::exchange(changed, false);)
      for (BasicBlock *block : blocks) {
        Value *held = walk(*block, /*rewrite=*/false);
        const auto [entry, isNew] = heldAtEnd.try_emplace(block, held);
        changed |= isNew || std::exchange(entry->second, held) != held;
      }
    for (BasicBlock *block : blocks)
      walk(*block, /*rewrite=*/true);
  }

private:
  PHINode *versionAtTop(BasicBlock &block) const {
    const auto found = find_if(block.phis(), [&](PHINode &phi) { return versions.contains(&phi); });
    return found == block.phis().end() ? nullptr : &*found;
  }

  /// Null if the ways into the block disagree. Those not yet walked are taken to agree.
  Value *heldAtTop(BasicBlock &block) const {
    PHINode *phi = versionAtTop(block);
    Value *held = block.isEntryBlock() ? atStart : static_cast<Value *>(phi);
    for (BasicBlock *from : predecessors(&block)) {
      const auto arriving = heldAtEnd.find(from);
      if (arriving == heldAtEnd.end())
        continue;
      if (!held)
        held = arriving->second;
      if (!held ||
          arriving->second != (phi ? withoutCasts(phi->getIncomingValueForBlock(from)) : held))
        return nullptr;
    }
    return held;
  }

  /// Returns the version that the home holds at the end of the block.
  Value *walk(BasicBlock &block, bool rewrite) {
    Value *held = heldAtTop(block);
    const auto hold = [&](Value *version, Instruction *before) {
      const Value *previous = std::exchange(held, withoutCasts(version));
      if (rewrite && held != previous && !isa<UndefValue>(held))
        Emitter(kernel, before).storeInternal(held, memory);
    };
    for (Instruction &instruction : make_early_inc_range(block)) {
      if (isa<PHINode, BitCastInst>(instruction))
        continue;
      const bool inPlace = isWrite(&instruction) ? versions.contains(&instruction)
                                                 : isRead(&instruction) &&
                                                       versions.contains(instruction.getOperand(0));
      if (inPlace)
        hold(instruction.getOperand(0), &instruction);
      for (Use &use : instruction.operands()) {
        const bool isParent = inPlace && use.getOperandNo() == 0;
        // Reading a whole version back from here leaves the copies on the way to it unused.
        if (rewrite && (isParent || (withoutCasts(use) == held && isa<Instruction>(held) &&
                                     (isa<PHINode>(held) || isWrite(held))))) {
          Emitter emit(kernel, &instruction);
          use = isParent ? atHome(emit, use->getType(), memory)
                         : emit.loadInternal(use->getType(), memory);
        }
      }
      if (inPlace && isWrite(&instruction))
        held = &instruction;
      else if (versions.contains(&instruction))
        hold(&instruction, instruction.getNextNode());
    }
    for (BasicBlock *next : successors(&block))
      if (PHINode *phi = versionAtTop(*next)) {
        hold(phi->getIncomingValueForBlock(&block), block.getTerminator());
        break;
      }
    return held;
  }

  Kernel &kernel;
  const Versions &versions;
  AllocaInst *memory;
  Constant *atStart;
  DenseMap<BasicBlock *, Value *> heldAtEnd;
};

} // namespace

void giveHomes(Kernel &kernel) {
  for (CallInst *call : allOf<CallInst>(*kernel.body)) {
    const bool writes = isWrite(call);
    if ((writes || isRead(call)) && !isa<Constant>(call->getArgOperand(writes ? 5 : 4)) &&
        !isAtHome(call->getArgOperand(0)))
      Home(kernel, versionsOf(writes ? call : call->getArgOperand(0))).moveIn();
  }
}

} // namespace emu::esimd
