// The control flow of a widened thread. It visits every block that any lane takes, with a mask of
// those lanes. Masks and phis pass through variables, which later become registers.
#include "compiler/cpu/lanes.h"
#include "compiler/cpu/stages.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>

using namespace llvm;

namespace emu {
namespace {

/// Past these, widening costs more time or memory than it saves.
constexpr unsigned maxWidenedInstructions = 20'000;
constexpr std::uint64_t maxWidenedPrivateBytes = 16 * 1024;

bool isLaneType(const Type *type) {
  return type->isPointerTy() || type->isFloatingPointTy() ||
         (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
}

bool hasWideForm(const Instruction &instruction) {
  const Type *type = instruction.getType();
  const bool givesPair = isa<AtomicCmpXchgInst, CallInst>(instruction) && type->isStructTy() &&
                         all_of(type->subtypes(), isLaneType);
  return (type->isVoidTy() || isLaneType(type) || givesPair) &&
         (isa<ExtractValueInst>(instruction) || all_of(instruction.operands(), [](const Use &use) {
            return isa<BasicBlock>(use) || isLaneType(use->getType());
          }));
}

class Widener {
public:
  Widener(Kernel &kernel, Instruction *position)
      : divergence(*kernel.body, kernel.code.width), emit(kernel, position, divergence),
        maskType(emit.wideType(emit.getInt1Ty())) {}

  void emitAll(BasicBlock &entry) { emitBody(entry, Constant::getAllOnesValue(maskType)); }

private:
  bool isVarying(const Value &value) const {
    return divergence.shapeOf(&value).kind == Shape::Varying;
  }

  /// Before the first of a block's predecessors.
  void prepare(BasicBlock &block) {
    Type *type = divergence.hasOwnMask(&block) ? maskType : emit.getInt1Ty();
    slots[&block] = emit.variableWith(Constant::getNullValue(type));
    for (PHINode &phi : block.phis())
      slots[&phi] = emit.variableWith(
          PoisonValue::get(isVarying(phi) ? emit.wideType(phi.getType()) : phi.getType()));
  }

  void takeEdge(BasicBlock &from, BasicBlock &to, const Expr &mask) {
    AllocaInst *arrivals = slots.at(&to);
    if (!divergence.hasOwnMask(&to))
      emit.CreateStore(emit.getTrue(), arrivals);
    else
      emit.CreateStore(divergence.isHeader(&to) ? mask : mask | emit.read(arrivals), arrivals);
    for (PHINode &phi : to.phis()) {
      Value *incoming = phi.getIncomingValueForBlock(&from);
      Expr value = isVarying(phi) ? emit.vectorOf(incoming) : emit.scalarOf(incoming);
      if (divergence.isJoin(&to))
        value = mask.choose(value, emit.read(slots.at(&phi)));
      emit.CreateStore(value, slots.at(&phi));
    }
  }

  void emitBranch(BranchInst &branch, const Expr &mask) {
    BasicBlock &block = *branch.getParent();
    const auto goesBack = [&](unsigned i) { return tops.contains(branch.getSuccessor(i)); };
    const auto take = [&](unsigned i, const Expr &lanes) {
      takeEdge(block, *branch.getSuccessor(i), lanes);
    };
    if (branch.isUnconditional() || !isVarying(branch)) {
      const auto go = [&](unsigned i) {
        take(i, mask);
        if (goesBack(i))
          jumpIf(emit.getTrue(), tops.at(branch.getSuccessor(i)));
      };
      if (branch.isUnconditional())
        go(0);
      else
        emit.eitherOr(emit.scalarOf(branch.getCondition()), [&] { go(0); }, [&] { go(1); });
      return;
    }
    if (BasicBlock *reunion = divergence.reunionOf(&block);
        reunion && !divergence.hasOwnMask(reunion))
      emit.CreateStore(emit.getTrue(), slots.at(reunion));
    const Expr condition = emit.vectorOf(branch.getCondition());
    const Expr lanes[] = {emit.among(mask, condition), emit.among(mask, ~condition)};
    for (const unsigned i : {0, 1})
      take(i, lanes[i]);
    for (const unsigned i : {0, 1})
      if (goesBack(i))
        jumpIf(emit.anyLane(lanes[i]), tops.at(branch.getSuccessor(i)));
  }

  BasicBlock *startBlock() {
    Instruction *next = &*emit.GetInsertPoint();
    BasicBlock *block = emit.GetInsertBlock()->splitBasicBlock(next);
    emit.SetInsertPoint(next);
    return block;
  }

  void jumpIf(Value *condition, BasicBlock *target) {
    BasicBlock *from = emit.GetInsertBlock(), *rest = startBlock();
    from->getTerminator()->eraseFromParent();
    BranchInst::Create(target, rest, condition, from);
  }

  void emitBody(BasicBlock &block, Value *mask) {
    for (Instruction &instruction : drop_end(block)) {
      if (isa<PHINode>(instruction))
        (isVarying(instruction) ? emit.vectors : emit.scalars)[&instruction] =
            emit.read(slots.at(&instruction));
      else
        emit.emitForLanes(instruction, mask);
    }
    for (BasicBlock *child : divergence.childrenOf(&block))
      prepare(*child);
    if (auto *branch = dyn_cast<BranchInst>(block.getTerminator()))
      emitBranch(*branch, emit(mask));
    for (BasicBlock *child : divergence.childrenOf(&block))
      emitIfReached(*child, mask);
  }

  void emitIfReached(BasicBlock &block, Value *parentMask) {
    if (divergence.isHeader(&block))
      tops[&block] = startBlock();
    const Expr arrivals = emit.read(slots.at(&block));
    const bool ownMask = divergence.hasOwnMask(&block);
    Value *reached = divergence.isHeader(&block) ? emit.getTrue()
                     : ownMask                   ? &*emit.anyLane(arrivals)
                                                 : &*arrivals;
    emit.onlyIf(reached, [&] { emitBody(block, ownMask ? &*arrivals : parentMask); });
  }

  const Divergence divergence;
  LaneEmitter emit;
  Type *const maskType;
  /// For a phi, its value. For a block, its mask, or whether it was reached.
  DenseMap<const Value *, AllocaInst *> slots;
  /// Where each loop that was begun starts an iteration.
  DenseMap<const BasicBlock *, BasicBlock *> tops;
};

} // namespace

bool canWiden(Kernel &kernel) {
  Function &body = *kernel.body;
  std::uint64_t privateBytes = 0;
  for (const AllocaInst *variable : allOf<AllocaInst>(body))
    privateBytes += bytesPerLane(*variable);
  const DominatorTree dominators(body);
  const LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function *> order(&body);
  return body.getInstructionCount() <= maxWidenedInstructions &&
         privateBytes <= maxWidenedPrivateBytes && all_of(instructions(body), hasWideForm) &&
         !containsIrreducibleCFG<const BasicBlock *>(order, loops);
}

void widen(Kernel &kernel) {
  Function *narrow = kernel.body;
  Function *wide =
      Function::Create(narrow->getFunctionType(), narrow->getLinkage(), "", kernel.module);
  wide->copyAttributesFrom(narrow);
  wide->takeName(narrow);
  LLVMContext &context = wide->getContext();
  Widener(kernel, ReturnInst::Create(context, BasicBlock::Create(context, "", wide)))
      .emitAll(narrow->getEntryBlock());
  narrow->eraseFromParent();
  kernel.body = wide;
}

} // namespace emu
