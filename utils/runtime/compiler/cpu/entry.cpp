// Wraps the body in a loop over threads. At a pause a thread notes where it is and gives way; the
// values that it needs afterwards wait in its frame.
#include "compiler/cpu/context.h"
#include "compiler/cpu/stages.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace emu {
namespace {

/// A value that takes more instructions than this to compute again is saved instead.
constexpr int maxRecomputedInstructions = 24;

/// Whether the value can be computed anew at any time, within the budget.
bool isRecomputable(const Value *value, int &budget) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction)
    return true;
  const bool pure =
      instruction->hasMetadata(LLVMContext::MD_invariant_load) ||
      (!instruction->mayReadOrWriteMemory() && !instruction->isIntDivRem() &&
       !isa<PHINode, FreezeInst>(instruction) && primitiveOf(instruction) != Primitive::Math);
  return isa<AllocaInst>(instruction) ||
         (pure && --budget >= 0 && all_of(instruction->operands(), [&](const Value *operand) {
            return isRecomputable(operand, budget);
          }));
}

Value *recompute(Emitter &emit, Value *value) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || isa<AllocaInst>(instruction))
    return value;
  Instruction *twin = instruction->clone();
  for (Use &operand : twin->operands())
    operand.set(recompute(emit, operand));
  return emit.Insert(twin);
}

BasicBlock *blockOfUse(const Use &use) {
  const auto *phi = dyn_cast<PHINode>(use.getUser());
  return phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent();
}

class EntryBuilder {
public:
  explicit EntryBuilder(Kernel &kernel) : kernel(kernel), context(kernel.module.getContext()) {}

  void build() {
    const std::vector<Instruction *> work = allOf(*kernel.body);
    const std::vector<CallInst *> pauses = callsOf(*kernel.body, Primitive::Pause);
    const std::vector<ReturnInst *> returns = allOf<ReturnInst>(*kernel.body);
    kernel.code.pauses |= !pauses.empty();
    std::vector<Instruction *> values;
    copy_if(work, std::back_inserter(values), [](const Instruction *instruction) {
      return !instruction->use_empty() && !isa<AllocaInst>(instruction);
    });
    buildThreadLoop();
    for (ReturnInst *end : returns)
      leaveAt(end, endPoint);
    for (CallInst *pause : pauses)
      splitAt(*pause);
    if (kernel.code.pauses)
      carryAcrossPauses(values);
    placeVariables();
  }

private:
  void buildThreadLoop() {
    Function *body = kernel.body;
    Type *int32 = Type::getInt32Ty(context);
    FunctionType *type = FunctionType::get(Type::getInt1Ty(context),
                                           {PointerType::get(context, 0), int32, int32}, false);
    Function *entry = Function::Create(type, body->getLinkage(), "emu_entry", kernel.module);
    entry->addRetAttr(Attribute::ZExt);
    entry->addDereferenceableParamAttr(0, sizeof(GroupContext));
    entry->addParamAttr(0, Attribute::getWithAlignment(context, Align::Of<GroupContext>()));
    const auto newBlock = [&] { return BasicBlock::Create(context, "", entry); };
    BasicBlock *prologue = newBlock(), *top = newBlock(), *start = &body->getEntryBlock();
    entry->splice(entry->end(), body);
    body->eraseFromParent();
    kernel.body = entry;
    next = newBlock();
    BasicBlock *epilogue = newBlock();
    BranchInst::Create(top, prologue);
    ReturnInst::Create(context, ConstantInt::getTrue(context), epilogue);

    dispatch = SwitchInst::Create(ConstantInt::get(int32, startPoint), start, 0, top);
    Emitter emit(kernel, dispatch);
    thread = emit.CreatePHI(int32, 2);
    const Expr index = emit(thread).resized(64);
    emit.store(thread, contextField(emit, offsetof(GroupContext, thread)))->setVolatile(true);
    point = emit.offsetPointer(contextPointer(emit, offsetof(GroupContext, points)), index * 4);
    if (kernel.code.pauses)
      dispatch->setCondition(emit.load(int32, point));
    frameOffset = emit.Insert(BinaryOperator::CreateMul(index, emit.int64(0)));
    frame = emit.offsetPointer(contextPointer(emit, offsetof(GroupContext, frames)), frameOffset);

    emit.SetInsertPoint(next);
    const Expr following = emit(thread) + 1;
    emit.CreateCondBr(following.below(entry->getArg(2)), top, epilogue);
    thread->addIncoming(entry->getArg(1), prologue);
    thread->addIncoming(following, next);
  }

  void leaveAt(Instruction *terminator, std::uint32_t where) {
    Emitter emit(kernel, terminator);
    emit.store(emit.int32(where), point);
    emit.CreateBr(next);
    terminator->eraseFromParent();
  }

  void splitAt(CallInst &pause) {
    std::uint32_t site = cast<ConstantInt>(pause.getArgOperand(0))->getZExtValue();
    // Unrolling makes several pauses of one.
    if (!usedSites.insert(site).second) {
      kernel.code.sites.push_back(kernel.code.sites[site]);
      site = kernel.code.sites.size() - 1;
    }
    BasicBlock *before = pause.getParent(), *after = before->splitBasicBlock(&pause);
    pause.eraseFromParent();
    leaveAt(before->getTerminator(), site);
    dispatch->addCase(ConstantInt::get(Type::getInt32Ty(context), site), after);
    resumptions.insert(after);
  }

  /// The resumptions from which a use of the value can be reached without passing its definition.
  SmallVector<BasicBlock *> resumptionsNeeding(Instruction &value) const {
    SmallSetVector<BasicBlock *, 8> live;
    const auto reach = [&](BasicBlock *block) {
      if (block != value.getParent())
        live.insert(block);
    };
    for (const Use &use : value.uses())
      reach(blockOfUse(use));
    SmallVector<BasicBlock *> found;
    for (std::size_t i = 0; i < live.size(); ++i) {
      if (resumptions.contains(live[i]))
        found.push_back(live[i]);
      else
        for_each(predecessors(live[i]), reach);
    }
    return found;
  }

  void carryAcrossPauses(ArrayRef<Instruction *> values) {
    // Copies are made first, while every value still has its own operands.
    std::vector<std::pair<Instruction *, std::unique_ptr<SSAUpdater>>> carried;
    for (Instruction *value : values) {
      const SmallVector<BasicBlock *> needing = resumptionsNeeding(*value);
      if (needing.empty())
        continue;
      SSAUpdater &versions = *carried.emplace_back(value, std::make_unique<SSAUpdater>()).second;
      versions.Initialize(value->getType(), "");
      versions.AddAvailableValue(value->getParent(), value);
      int budget = maxRecomputedInstructions;
      Value *slot = isRecomputable(value, budget) ? nullptr : save(*value);
      for (BasicBlock *block : needing) {
        Emitter emit(kernel, &block->front());
        versions.AddAvailableValue(block, slot ? emit.load(value->getType(), slot)
                                               : recompute(emit, value));
      }
    }
    for (auto &[value, versions] : carried)
      for (Use &use : make_early_inc_range(value->uses()))
        if (blockOfUse(use) != value->getParent())
          versions->RewriteUseAfterInsertions(use);
  }

  Value *save(Instruction &value) {
    const std::uint64_t size = kernel.layout().getTypeAllocSize(value.getType());
    Value *slot = reserve(size, Align(std::clamp<std::uint64_t>(bit_floor(size), 8, 64)));
    Emitter(kernel, &**value.getInsertionPointAfterDef()).store(&value, slot);
    return slot;
  }

  Value *reserve(std::uint64_t size, Align alignment) {
    const std::uint64_t offset = alignTo(frameBytes, alignment);
    frameBytes = offset + size;
    frameAlignment = std::max(frameAlignment, alignment);
    requirePrivateBytes(std::max(size, frameBytes));
    Emitter emit(kernel, dispatch);
    return emit.offsetPointer(frame, emit.int64(offset));
  }

  void placeVariables() {
    for (AllocaInst *variable : allOf<AllocaInst>(*kernel.body))
      replace(variable,
              reserve(*variable->getAllocationSize(kernel.layout()), variable->getAlign()));
    if (kernel.code.stackBytes > 0)
      frameAlignment = std::max(frameAlignment, kernel.stackAlignment);
    kernel.code.frameBytes = alignTo(frameBytes, frameAlignment) + 2 * kernel.code.stackBytes;
    Emitter emit(kernel, dispatch);
    for (CallInst *call : callsOf(*kernel.body, Primitive::Stack))
      replace(call,
              Emitter(kernel, call).offsetPointer(frame, emit.int64(kernel.code.stackOffset())));
    if (kernel.code.pauses)
      frameOffset->setOperand(1, emit.int64(kernel.code.frameBytes));
    for (CallInst *call : callsOf(*kernel.body, Primitive::Thread))
      replace(call, frameOffset->getOperand(0));
  }

  Kernel &kernel;
  LLVMContext &context;
  BasicBlock *next = nullptr;
  SwitchInst *dispatch = nullptr;
  PHINode *thread = nullptr;
  Instruction *frameOffset = nullptr;
  Value *point = nullptr, *frame = nullptr;
  std::uint64_t frameBytes = 0;
  Align frameAlignment;
  SmallPtrSet<BasicBlock *, 8> resumptions;
  DenseSet<std::uint32_t> usedSites;
};

} // namespace

void buildEntry(Kernel &kernel) { EntryBuilder(kernel).build(); }

} // namespace emu
