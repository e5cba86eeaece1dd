#include "compiler/lowering/stack.h"

#include "compiler/lowering/frames.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace emu {
namespace {

/// The subroutine to which each block belongs. Zero, or none, is the kernel's own code.
using Routines = DenseMap<const BasicBlock *, std::uint32_t>;

bool variesInSize(const AllocaInst *variable) {
  return !isa<ConstantInt>(variable->getArraySize());
}

/// Without `frames` no variable varies in size, and there is nothing to give back.
void lowerStackMarks(Kernel &kernel, const Frames *frames) {
  for (IntrinsicInst *call : allOf<IntrinsicInst>(*kernel.body)) {
    Emitter emit(kernel, call);
    if (call->getIntrinsicID() == Intrinsic::stacksave) {
      replace(call, (frames ? emit.read(frames->stackPointer) : emit.int64(0)).as(call->getType()));
    } else if (call->getIntrinsicID() == Intrinsic::stackrestore) {
      if (frames)
        emit.CreateStore(emit.addressOf(call->getArgOperand(0)), frames->stackPointer);
      call->eraseFromParent();
    }
  }
}

class CallLowering {
public:
  explicit CallLowering(Kernel &kernel)
      : kernel(kernel), body(*kernel.body), enters(callsOf(body, Primitive::Enter)),
        calls(callsOf(body, Primitive::Call)) {}

  void run() {
    for (CallInst *enter : enters) {
      starts[constantOperand(*enter, 0)].block = enter->getParent()->splitBasicBlock(enter);
      lastTarget = std::max(lastTarget, constantOperand<std::uint32_t>(*enter, 0));
    }
    const std::vector<std::pair<AllocaInst *, std::uint32_t>> variables = variablesToMove();
    Frames frames(kernel, transferBytes());
    addDispatch();
    leaveLoopsThatCall();
    for (CallInst *enter : enters)
      lowerEnter(frames, *enter);
    const Routines routines = findRoutines();
    for (CallInst *end : callsOf(body, Primitive::Return))
      lowerReturn(frames, *end, starts.at(routines.at(end->getParent())));
    for (CallInst *call : calls)
      lowerCall(frames, *call);
    for (CallInst *call : callsOf(body, Primitive::FrameOffset))
      replace(call, Emitter(kernel, call).read(frames.framePointer));
    lowerStackMarks(kernel, &frames);
    for (const auto &[variable, routine] : variables)
      frames.place(*variable, routine,
                   routine == 0 ? &*body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()
                                : starts.at(routine).returnTarget);
    jumpAndSpill(frames);
    frames.finish();
  }

private:
  struct Start {
    BasicBlock *block = nullptr;
    /// What Return needs of the caller.
    Instruction *returnTarget = nullptr, *framePointer = nullptr, *stackPointer = nullptr;
  };

  Routines findRoutines() const {
    const DominatorTree dominators(body);
    Routines routines;
    for (const auto &[routine, start] : starts)
      for (const DomTreeNode *node : depth_first(dominators[start.block]))
        routines[node->getBlock()] = routine;
    return routines;
  }

  /// Each with its routine. One that several routines use belongs to the kernel, and so keeps its
  /// value through calls.
  std::vector<std::pair<AllocaInst *, std::uint32_t>> variablesToMove() const {
    const Routines routines = findRoutines();
    std::vector<std::pair<AllocaInst *, std::uint32_t>> moved;
    std::vector<AllocaInst *> promoted;
    for (AllocaInst *variable : allOf<AllocaInst>(body)) {
      SmallSetVector<std::uint32_t, 2> users;
      for (const User *user : variable->users())
        users.insert(routines.lookup(cast<Instruction>(user)->getParent()));
      if (users.size() <= 1 && isAllocaPromotable(variable))
        promoted.push_back(variable);
      else
        moved.emplace_back(variable, users.size() == 1 ? users.front() : 0);
    }
    DominatorTree dominators(body);
    PromoteMemToReg(promoted, dominators);
    return moved;
  }

  std::uint64_t transferBytes() const {
    std::uint64_t bytes = 0;
    for (const CallInst *call : concat<CallInst *const>(enters, calls))
      if (!call->getType()->isVoidTy())
        bytes = std::max<std::uint64_t>(bytes, kernel.layout().getTypeAllocSize(call->getType()));
    return bytes;
  }

  /// Targets beyond the subroutines are the places where a routine resumes.
  void addDispatch() {
    CallInst *choice = callsOf(body, Primitive::Routine).front();
    Emitter emit(kernel, choice);
    target = emit.variableWith(emit.int32(0));
    returnTarget = emit.variableWith(emit.int32(0));
    BasicBlock *top = choice->getParent()->splitBasicBlock(choice);
    BasicBlock *rest = top->splitBasicBlock(choice);
    top->getTerminator()->eraseFromParent();
    emit.SetInsertPoint(top);
    dispatch = emit.CreateSwitch(emit.read(target), rest);
    replace(choice, dispatch->getCondition());
  }

  /// Ends the block before `position` with a jump to the target.
  BasicBlock *jumpBefore(Instruction *position, Value *where) {
    Emitter(kernel, position).CreateStore(where, target);
    BasicBlock *before = position->getParent(), *after = before->splitBasicBlock(position);
    jumps.push_back(before->getTerminator());
    return after;
  }

  /// A loop could otherwise be entered in its middle, where a call returns.
  void leaveLoopsThatCall() {
    const DominatorTree dominators(body);
    const LoopInfo loops(dominators);
    MapVector<BasicBlock *, SmallVector<BasicBlock *>> latchesByHeader;
    for (const CallInst *call : calls)
      for (const Loop *loop = loops[call->getParent()]; loop; loop = loop->getParentLoop())
        if (SmallVector<BasicBlock *> &latches = latchesByHeader[loop->getHeader()];
            latches.empty())
          loop->getLoopLatches(latches);
    for (const auto &[header, latches] : latchesByHeader) {
      ConstantInt *again = newTarget();
      resumptions.emplace_back(
          again, jumpBefore(SplitBlockPredecessors(header, latches, "")->getTerminator(), again));
    }
  }

  ConstantInt *newTarget() {
    return ConstantInt::get(Type::getInt32Ty(body.getContext()), ++lastTarget);
  }

  void lowerEnter(Frames &frames, CallInst &enter) {
    Emitter emit(kernel, &enter);
    const Expr frame = emit.read(frames.framePointer), top = emit.read(frames.stackPointer);
    const auto routine = constantOperand<std::uint32_t>(enter, 0);
    frames.push(emit, routine);
    // A value is spilled where it is defined, so these copies go to the new frame.
    const auto copy = [&](Value *value) { return emit.Insert(new FreezeInst(value)); };
    Start &start = starts.at(routine);
    start.framePointer = copy(frame);
    start.stackPointer = copy(top);
    start.returnTarget = copy(emit.read(returnTarget));
    replace(&enter, emit.loadInternal(enter.getType(), frames.transferArea(emit)));
  }

  void lowerReturn(Frames &frames, CallInst &end, const Start &start) {
    Emitter emit(kernel, &end);
    for (Value *result : end.args())
      emit.storeInternal(result, frames.transferArea(emit));
    Value *where = emit.Insert(new FreezeInst(start.returnTarget));
    emit.CreateStore(start.stackPointer, frames.stackPointer);
    emit.CreateStore(start.framePointer, frames.framePointer);
    jumpBefore(&end, where);
    end.eraseFromParent();
  }

  void lowerCall(Frames &frames, CallInst &call) {
    Emitter emit(kernel, &call);
    StructType *arguments =
        StructType::get(call.getContext(), call.getFunctionType()->params().drop_front());
    for (const auto [i, argument] : enumerate(drop_begin(call.args())))
      emit.storeInternal(argument, emit.CreateStructGEP(arguments, frames.transferArea(emit), i));
    ConstantInt *back = newTarget();
    emit.CreateStore(back, returnTarget);
    resumptions.emplace_back(back, jumpBefore(&call, call.getArgOperand(0)));
    emit.SetInsertPoint(&call);
    replace(&call, call.use_empty()
                       ? nullptr
                       : &*emit.loadInternal(call.getType(), frames.transferArea(emit)));
  }

  void jumpAndSpill(Frames &frames) {
    const Routines routines = findRoutines();
    for (Instruction *jump : jumps)
      jump->setSuccessor(0, dispatch->getParent());
    for (const auto &[number, block] : resumptions)
      dispatch->addCase(number, block);
    EliminateUnreachableBlocks(body);
    const DominatorTree dominators(body);
    for (Instruction *value : allOf(body)) {
      SmallVector<Use *> cutOff;
      for (Use &use : value->uses())
        if (!dominators.dominates(value, use))
          cutOff.push_back(&use);
      if (!cutOff.empty())
        spill(frames, *value, cutOff, routines.lookup(value->getParent()));
    }
  }

  void spill(Frames &frames, Instruction &value, ArrayRef<Use *> uses, std::uint32_t routine) {
    const DataLayout &layout = kernel.layout();
    const std::uint64_t slot =
        frames.reserve(routine, layout.getTypeAllocSize(value.getType()),
                       layout.getABITypeAlign(value.getType()->getScalarType()));
    Emitter after(kernel, &**value.getInsertionPointAfterDef());
    after.storeInternal(&value, frames.addressIn(after, routine, slot));
    for (Use *use : uses) {
      if (use->get() != &value)
        continue;
      auto *phi = dyn_cast<PHINode>(use->getUser());
      Emitter emit(kernel, phi ? phi->getIncomingBlock(*use)->getTerminator()
                               : cast<Instruction>(use->getUser()));
      Value *again = emit.loadInternal(value.getType(), frames.addressIn(emit, routine, slot));
      if (phi)
        phi->setIncomingValueForBlock(emit.GetInsertBlock(), again);
      else
        use->set(again);
    }
  }

  Kernel &kernel;
  Function &body;
  const std::vector<CallInst *> enters, calls;
  std::map<std::uint32_t, Start> starts;
  AllocaInst *target = nullptr, *returnTarget = nullptr;
  SwitchInst *dispatch = nullptr;
  std::uint32_t lastTarget = 0;
  /// Until all is in place, each still goes to the code that follows it.
  std::vector<Instruction *> jumps;
  std::vector<std::pair<ConstantInt *, BasicBlock *>> resumptions;
};

} // namespace

void lowerStack(Kernel &kernel) {
  if (hasSubroutines(kernel)) {
    EliminateUnreachableBlocks(*kernel.body);
    CallLowering(kernel).run();
    return;
  }
  const auto varying = filter_to_vector(allOf<AllocaInst>(*kernel.body), variesInSize);
  if (varying.empty())
    return lowerStackMarks(kernel, nullptr);
  Frames frames(kernel, 0);
  lowerStackMarks(kernel, &frames);
  for (AllocaInst *variable : varying)
    frames.place(*variable, 0, nullptr);
  frames.finish();
}

} // namespace emu
