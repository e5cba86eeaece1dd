// A thread runs one work-item, or a whole sub-group as the lanes of a vector.
#include "compiler/cpu/context.h"
#include "compiler/cpu/stages.h"

using namespace llvm;

namespace emu {
namespace {

void pauseAtSiteOf(Emitter &emit, CallInst &call) {
  emit.primitive(Primitive::Pause, emit.getVoidTy(), {call.getArgOperand(0)});
}

/// The two rows take turns, so that one barrier both publishes a value and protects the last one.
void shuffleThroughMemory(Kernel &kernel, ArrayRef<CallInst *> shuffles) {
  constexpr std::uint64_t rowBytes = maxGroupSize * sizeof(std::uint32_t);
  Emitter start(kernel, &kernel.body->getEntryBlock().front());
  AllocaInst *turn = start.variableWith(start.int64(0));
  for (CallInst *call : shuffles) {
    Emitter emit(kernel, call);
    const Expr row = emit.read(turn);
    emit.CreateStore(row ^ rowBytes, turn);
    const auto slot = [&](const Expr &item) {
      return emit.offsetPointer(emit.localScratch("shuffle", 2 * rowBytes), item * 4 + row);
    };
    emit.store(call->getArgOperand(1), slot(emit.localIndex()));
    pauseAtSiteOf(emit, *call);
    const Expr source =
        emit.localIndex() - emit.subGroupLocalId() + emit(call->getArgOperand(2)).resized(64);
    replace(call, emit.load(emit.getInt32Ty(), slot(source)));
  }
}

void lowerMeetings(Kernel &kernel) {
  const bool widened = kernel.code.width > 1;
  const std::vector<CallInst *> shuffles = callsOf(*kernel.body, Primitive::Shuffle);
  if (!widened && !shuffles.empty())
    shuffleThroughMemory(kernel, shuffles);
  for (CallInst *call : allOf<CallInst>(*kernel.body)) {
    const std::optional<Primitive> primitive = primitiveOf(call);
    if (primitive != Primitive::Barrier && primitive != Primitive::SubGroupBarrier &&
        primitive != Primitive::Shuffle)
      continue;
    Emitter emit(kernel, call);
    // The widener fills in the lanes that are there. The others have gone another way for good.
    if (widened && (primitive != Primitive::Shuffle || !kernel.hasPartialGroups))
      emit.expectWholeSubGroup(call->getArgOperand(0), emit.subGroupLanes());
    if (primitive == Primitive::Barrier || !widened)
      pauseAtSiteOf(emit, *call);
    if (primitive != Primitive::Shuffle)
      call->eraseFromParent();
  }
}

/// The last thread's spare lanes do nothing.
void skipSpareLanes(Kernel &kernel) {
  BasicBlock &entry = kernel.body->getEntryBlock();
  BasicBlock *work = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  BasicBlock *end = BasicBlock::Create(entry.getContext(), "", kernel.body);
  ReturnInst::Create(entry.getContext(), end);
  Instruction *jump = entry.getTerminator();
  Emitter emit(kernel, jump);
  emit.CreateCondBr(emit.localIndex().resized(32) < emit.groupItems().resized(32), work, end);
  jump->eraseFromParent();
}

/// Null for a call that asks for no id.
Value *idAskedFor(Emitter &emit, CallInst &call) {
  const KernelCode &code = emit.kernel.code;
  const bool widened = code.width > 1;
  const auto thread = [&] { return emit.primitive(Primitive::Thread, emit.getInt64Ty()); };
  const auto lane = [&] {
    return widened ? emit.primitive(Primitive::Lane, emit.getInt64Ty()) : emit.int64(0);
  };
  const auto dimension = [&] { return cast<ConstantInt>(call.getArgOperand(0))->getZExtValue(); };
  const auto lookUp = [&](const Expr &item) {
    const Expr table = contextPointer(emit, offsetof(GroupContext, localIds));
    const Expr slot = emit.offsetPointer(table, (item + dimension() * maxGroupSize) * 4);
    return loadInvariant(emit, emit.getInt32Ty(), slot).resized(64);
  };
  switch (primitiveOf(&call).value_or(Primitive::Object)) {
  case Primitive::GroupId:
    return loadInvariant(emit, emit.getInt32Ty(),
                         contextField(emit, offsetof(GroupContext, groupId) + 4 * dimension()))
        .resized(64);
  case Primitive::LocalId:
    if (widened && emit.kernel.variant.rowSubGroups)
      return lookUp(thread() * code.width) + (dimension() == 0 ? lane() : emit.int64(0));
    return lookUp(thread() * code.width + lane());
  case Primitive::Lane:
    return widened ? nullptr : emit.getInt64(0);
  case Primitive::LocalIndex:
    return thread() * code.width + lane();
  case Primitive::SubGroupId:
    return widened ? thread() : thread() / code.subGroupSize;
  case Primitive::SubGroupLocalId:
    return widened ? lane() : thread() % code.subGroupSize;
  default:
    return nullptr;
  }
}

} // namespace

void mapToThreads(Kernel &kernel) {
  lowerMeetings(kernel);
  if (kernel.code.width > 1 && !kernel.variant.fullSubGroups)
    skipSpareLanes(kernel);
  for (CallInst *call : allOf<CallInst>(*kernel.body))
    if (Emitter emit(kernel, call); Value *id = idAskedFor(emit, *call))
      replace(call, id);
}

} // namespace emu
