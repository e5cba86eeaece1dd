#include "compiler/emitter.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace emu {

Expr Emitter::primitive(Primitive primitive, Type *result, ArrayRef<Value *> operands,
                        StringRef suffix) {
  return (*this)(emitPrimitive(*this, primitive, result, operands, suffix));
}

CallInst *Emitter::callExternal(StringRef name, Type *result, ArrayRef<Value *> operands) {
  const auto types = map_to_vector(operands, [](const Value *value) { return value->getType(); });
  return CreateCall(
      kernel.module.getOrInsertFunction(name, FunctionType::get(result, types, false)), operands);
}

Expr Emitter::fromElements(Type *type, function_ref<Value *(int)> element) {
  Value *vector = PoisonValue::get(type);
  for (unsigned i = 0; i < elementCount(type); ++i)
    vector = withElement(vector, getInt32(i), element(i));
  return (*this)(vector);
}

Expr Emitter::withElement(Value *vector, Value *index, Value *element) {
  return (*this)(vector->getType()->isVectorTy() ? CreateInsertElement(vector, element, index)
                                                 : element);
}

Expr Emitter::iota(Type *element, unsigned count) {
  return (*this)(CreateStepVector(FixedVectorType::get(element, count)));
}

void Emitter::onlyIf(Value *condition, function_ref<void()> body) {
  if (const auto *known = dyn_cast<ConstantInt>(condition)) {
    if (known->isOne())
      body();
    return;
  }
  Instruction *next = &*GetInsertPoint();
  Instruction *end = SplitBlockAndInsertIfThen(condition, next, /*Unreachable=*/false);
  const DebugLoc line = getCurrentDebugLocation();
  SetInsertPoint(end);
  SetCurrentDebugLocation(line);
  body();
  SetInsertPoint(next);
  SetCurrentDebugLocation(line);
}

void Emitter::eitherOr(Value *condition, function_ref<void()> ifTrue, function_ref<void()> ifFalse,
                       MDNode *weights) {
  Instruction *next = &*GetInsertPoint(), *trueEnd = nullptr, *falseEnd = nullptr;
  SplitBlockAndInsertIfThenElse(condition, next, &trueEnd, &falseEnd, weights);
  SetInsertPoint(trueEnd);
  ifTrue();
  SetInsertPoint(falseEnd);
  ifFalse();
  SetInsertPoint(next);
}

void Emitter::rarely(Value *condition, function_ref<void()> ifTrue, function_ref<void()> ifFalse) {
  eitherOr(condition, ifTrue, ifFalse, MDBuilder(getContext()).createUnlikelyBranchWeights());
}

Expr Emitter::rarelyOr(Value *condition, function_ref<Value *()> ifTrue,
                       function_ref<Value *()> ifFalse) {
  SmallVector<std::pair<Value *, BasicBlock *>, 2> ways;
  const auto take = [&](Value *value) { ways.emplace_back(value, GetInsertBlock()); };
  rarely(condition, [&] { take(ifTrue()); }, [&] { take(ifFalse()); });
  PHINode *result = CreatePHI(ways[0].first->getType(), ways.size());
  for (const auto &[value, block] : ways)
    result->addIncoming(value, block);
  return (*this)(result);
}

void Emitter::repeat(function_ref<Value *()> body) {
  Instruction *next = &*GetInsertPoint();
  const DebugLoc line = getCurrentDebugLocation();
  BasicBlock *top = GetInsertBlock()->splitBasicBlock(next);
  BasicBlock *after = top->splitBasicBlock(next);
  Instruction *end = top->getTerminator();
  SetInsertPoint(end);
  SetCurrentDebugLocation(line);
  CreateCondBr(body(), top, after);
  end->eraseFromParent();
  SetInsertPoint(next);
  SetCurrentDebugLocation(line);
}

void Emitter::forRange(const Expr &first, Value *end, Value *step, function_ref<void(Expr)> body) {
  onlyIf(first.below(end), [&] {
    AllocaInst *counter = variableWith(first);
    repeat([&] {
      const Expr index = read(counter);
      body(index);
      const Expr next = index + step;
      CreateStore(next, counter);
      return next.below(end);
    });
  });
}

void Emitter::forEach(unsigned count, function_ref<void(Expr)> body) {
  if (count == 1)
    body(int32(0));
  else
    forRange(int32(0), int32(count), int32(1), body);
}

AllocaInst *Emitter::variable(Type *type) {
  BasicBlock &entry = GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

AllocaInst *Emitter::variableWith(Value *initial) {
  AllocaInst *slot = variable(initial->getType());
  CreateStore(initial, slot);
  return slot;
}

Expr Emitter::read(AllocaInst *variable) {
  return (*this)(CreateLoad(variable->getAllocatedType(), variable));
}

Expr Emitter::offsetPointer(Value *pointer, Value *bytes) {
  return (*this)(CreatePtrAdd(pointer, (*this)(bytes).resized(64)));
}

Expr Emitter::addressOf(Value *pointer) { return (*this)(pointer).asInteger(); }

Expr Emitter::load(Type *type, Value *pointer) {
  return (*this)(
      CreateAlignedLoad(type, pointer, kernel.layout().getABITypeAlign(type->getScalarType())));
}

StoreInst *Emitter::store(Value *value, Value *pointer) {
  return CreateAlignedStore(value, pointer,
                            kernel.layout().getABITypeAlign(value->getType()->getScalarType()));
}

Expr Emitter::loadInternal(Type *type, Value *pointer) {
  const Expr value = load(type, pointer);
  markInternal(value);
  return value;
}

void Emitter::storeInternal(Value *value, Value *pointer) { markInternal(store(value, pointer)); }

Expr Emitter::header(std::size_t offset, unsigned index) {
  const Expr arguments = primitive(Primitive::Arguments, getPtrTy());
  return load(getInt32Ty(), offsetPointer(arguments, int64(offset + 4 * index))).resized(64);
}

Expr Emitter::groupItems() {
  const auto size = [&](unsigned d) { return header(offsetof(LaunchHeader, groupSize), d); };
  const Expr x = size(0), y = size(1);
  return x * y * size(2);
}

Expr Emitter::subGroupCount() {
  return (groupItems() + (kernel.code.subGroupSize - 1)) / kernel.code.subGroupSize;
}

Expr Emitter::subGroupItems() {
  const unsigned full = kernel.code.subGroupSize;
  if (kernel.variant.fullSubGroups && !kernel.code.esimd)
    return int64(full);
  const Expr before = subGroupId() * full;
  return (groupItems() - before).apply(Intrinsic::umin, full);
}

Expr Emitter::isLocalAddress(const Expr &address) {
  return (address - addressOf(localMemory())).below(header(offsetof(LaunchHeader, localBytes)));
}

Expr Emitter::localScratch(const std::string &name, std::uint64_t size) {
  return offsetPointer(localMemory(), int64(kernel.localScratch(name, size)));
}

Expr Emitter::newSite(SiteKind kind) {
  return int32(kernel.addSite({kind}, getCurrentDebugLocation()));
}

void Emitter::barrier() {
  primitive(Primitive::Barrier, getVoidTy(), {newSite(SiteKind::Barrier)});
}

void Emitter::subGroupBarrier() {
  groupFunction(Scope::SubGroup, [&] {
    return primitive(Primitive::SubGroupBarrier, getVoidTy(), {newSite(SiteKind::SubGroupBarrier)});
  });
}

void Emitter::expectWholeSubGroup(Value *site, Value *present) {
  if (kernel.variant.checks)
    primitive(Primitive::CheckArrival, getVoidTy(), {site, present, subGroupLanes()});
}

void Emitter::stop(StopReason reason, Value *detail) {
  primitive(Primitive::Stop, getVoidTy(),
            {newSite(SiteKind::Other), int32(static_cast<std::uint32_t>(reason)), detail,
             localIndex().resized(32)});
}

void Emitter::sync(SyncOrigin origin, Scope participants, Value *scope, Value *semantics,
                   Value *barrier) {
  if (kernel.variant.checks)
    primitive(Primitive::Sync, getVoidTy(),
              {int32(static_cast<std::uint32_t>(origin)), scopeValue(participants),
               scope ? scope : scopeValue(participants),
               semantics ? semantics : getInt32(semantics::full),
               barrier ? barrier : getInt32(noBarrier)});
}

Value *Emitter::groupFunction(Scope participants, function_ref<Value *()> body) {
  const bool subGroup = participants == Scope::SubGroup;
  sync(subGroup ? SyncOrigin::Arrival : SyncOrigin::GroupFunction, participants);
  Value *result = body();
  if (subGroup)
    sync(SyncOrigin::GroupFunction, participants);
  return result;
}

Expr Emitter::shuffle(Value *value, Value *lane) {
  const Expr source = (*this)(lane).resized(32) & (kernel.code.subGroupSize - 1);
  const Expr whole = (*this)(value);
  return fromElements(whole.type(), [&](int i) -> Value * {
    const Expr bits = whole[i].asInteger();
    const auto dword = [&](const Expr &part) {
      const Expr site = newSite(SiteKind::SubGroupBarrier);
      return primitive(Primitive::Shuffle, getInt32Ty(), {site, part.resized(32), source})
          .resized(bits.type());
    };
    Expr result = dword(bits);
    if (bits.bits() > 32)
      result = result | dword(bits >> 32) << 32;
    return result.as(whole.type()->getScalarType());
  });
}

} // namespace emu
