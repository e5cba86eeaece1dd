#include "kernel_checks/uninitialised/compiler/sources.h"

#include "compiler/debug/source_names.h"
#include "compiler/emitter.h"
#include "kernel_checks/uninitialised/uninitialised.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu::uninitialised {
namespace {

constexpr StringLiteral comparisonMark = "emu.comparison";

bool holdsOpaqueType(const Type *type) {
  return type->isTargetExtTy() || any_of(type->subtypes(), holdsOpaqueType);
}

/// The only value in a wrapper such as esimd::simd, or else the type itself.
Type *unwrapped(Type *type) {
  const bool wraps = (type->isStructTy() && type->getStructNumElements() == 1) ||
                     (type->isArrayTy() && type->getArrayNumElements() == 1);
  return wraps ? unwrapped(type->getContainedType(0)) : type;
}

Expr undefined(Emitter &emit, Type *type, std::uint64_t bytes) {
  return emit.primitive(Primitive::Undefined, type, {emit.int64(bytes)});
}

/// Most variables at -O0 are parameters, or have an initialiser.
bool isSetAtOnce(AllocaInst &variable) {
  Instruction *first = nullptr;
  SmallVector<Value *> pointers{&variable};
  while (!pointers.empty())
    for (User *user : pointers.pop_back_val()->users()) {
      auto *instruction = cast<Instruction>(user);
      if (isa<AddrSpaceCastInst, BitCastInst>(instruction))
        pointers.push_back(instruction);
      else if (instruction->getParent() == variable.getParent() &&
               (!first || instruction->comesBefore(first)))
        first = instruction;
    }
  const auto *store = dyn_cast_or_null<StoreInst>(first);
  return store && store->getPointerOperand()->stripPointerCasts() == &variable &&
         store->getValueOperand()->getType() == variable.getAllocatedType();
}

void markVariable(Kernel &kernel, AllocaInst &variable, ArrayRef<Instruction *> lifetimeStarts) {
  const std::optional<TypeSize> size = variable.getAllocationSize(kernel.layout());
  if ((size && size->isZero()) || holdsOpaqueType(variable.getAllocatedType()) ||
      (!variable.isArrayAllocation() && isSetAtOnce(variable)))
    return;
  const std::uint64_t each = kernel.layout().getTypeAllocSize(variable.getAllocatedType());
  const auto declarations = findDVRDeclares(&variable);
  const auto markAt = [&](Instruction *position) {
    Emitter emit(kernel, position);
    if (!declarations.empty())
      emit.SetCurrentDebugLocation(declarations.front()->getDebugLoc());
    const auto named = [&](Type *type) {
      const Expr value = undefined(emit, type, size.value_or(TypeSize::getZero()));
      copySourceName(variable, *value);
      return value;
    };
    if (Type *type = unwrapped(variable.getAllocatedType());
        type->isSingleValueType() && !variable.isArrayAllocation())
      emit.CreateAlignedStore(named(type), &variable, variable.getAlign());
    else
      emit.CreateMemSet(&variable, named(emit.getInt8Ty()),
                        emit(variable.getArraySize()).resized(64) * each, variable.getAlign());
  };
  for_each(lifetimeStarts, markAt);
  if (lifetimeStarts.empty()) {
    Instruction *position = &variable;
    while (isa<AllocaInst>(position))
      position = position->getNextNode();
    markAt(position);
  }
}

/// What the user's optimiser leaves of a variable that it kept in a register.
void markUndefOperand(Kernel &kernel, Use &operand, Instruction *position) {
  Type *type = operand->getType();
  if (!isa<UndefValue>(operand) || !(type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy()))
    return;
  Emitter emit(kernel, position);
  operand.set(undefined(emit, type, kernel.layout().getTypeStoreSize(type)));
}

void markUndefOperands(Kernel &kernel, Instruction &instruction) {
  if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    for (BasicBlock *from : phi->blocks()) {
      Use &incoming = phi->getOperandUse(phi->getBasicBlockIndex(from));
      markUndefOperand(kernel, incoming, from->getTerminator());
      phi->setIncomingValueForBlock(from, incoming);
    }
  } else if (auto *call = dyn_cast<CallInst>(&instruction);
             call && call->getCalledOperand()->getName().starts_with("llvm.genx.wrregion")) {
    markUndefOperand(kernel, call->getArgOperandUse(0), call);
  }
}

/// A bool is copied by testing its byte, and making a byte of the outcome.
bool copiesBool(const Instruction &comparison) {
  return comparison.getOperand(0)->getType()->isIntegerTy(8) &&
         all_of(comparison.users(),
                [](const User *user) { return user->getType()->isIntegerTy(8); });
}

Value *freshValue(Emitter &emit, Type *type) {
  const unsigned bits = type->isPtrOrPtrVectorTy() ? 64 : type->getScalarSizeInBits();
  const APInt pattern = APInt::getSplat(alignTo(bits, 8), APInt(8, freshByte)).trunc(bits);
  return emit(ConstantInt::get(type->getWithNewType(emit.getIntNTy(bits)), pattern)).as(type);
}

} // namespace

void markSources(Kernel &kernel, Function &function) {
  DenseMap<const Value *, SmallVector<Instruction *, 1>> lifetimeStarts;
  for (Instruction *instruction : allOf(function)) {
    if (const auto *start = dyn_cast<IntrinsicInst>(instruction);
        start && start->getIntrinsicID() == Intrinsic::lifetime_start)
      lifetimeStarts[start->getArgOperand(0)->stripPointerCasts()].push_back(instruction);
    markUndefOperands(kernel, *instruction);
    const bool decides = instruction->getOpcode() == Instruction::FDiv ||
                         (isa<CmpInst>(instruction) && !copiesBool(*instruction));
    if (decides && !instruction->getType()->isVectorTy())
      instruction->setMetadata(comparisonMark, MDNode::get(function.getContext(), {}));
  }
  for (AllocaInst *variable : allOf<AllocaInst>(function))
    markVariable(kernel, *variable, lifetimeStarts.lookup(variable));
}

bool isComparison(const Instruction &instruction) {
  return instruction.hasMetadata(comparisonMark);
}

bool isSource(const Value *value) {
  return primitiveOf(value) == Primitive::Undefined ||
         (primitiveOf(value) == Primitive::MaskedLanes &&
          isa<UndefValue>(cast<CallInst>(value)->getArgOperand(0)));
}

void lowerSources(Kernel &kernel) {
  for (CallInst *call : allOf<CallInst>(*kernel.body))
    if (Emitter emit(kernel, call); isSource(call))
      replace(call, freshValue(emit, call->getType()));
    else if (primitiveOf(call) == Primitive::MaskedLanes)
      replace(call, call->getArgOperand(0));
}

} // namespace emu::uninitialised
