#include "kernel_checks/uninitialised/compiler/shadow_memory.h"

#include "compiler/cpu/check_pass.h"
#include "compiler/cpu/context.h"
#include "kernel_checks/uninitialised/compiler/tags.h"
#include "kernel_checks/uninitialised/compiler/uses.h"

using namespace llvm;

namespace emu::uninitialised {
namespace {

/// In memory, the elements of a vector of i1 are bits.
bool hasShadowOfItsSize(const Kernel &kernel, Type *type) {
  return kernel.layout().getTypeStoreSize(type) ==
         kernel.layout().getTypeStoreSize(shadowType(type));
}

Align alignmentOf(Instruction &access) {
  return isa<LoadInst, StoreInst>(access) ? getLoadStoreAlignment(&access) : Align();
}

} // namespace

/// Repeats the pointer's way from its variable, so that both can still be split into registers.
Value *ShadowMemory::inShadowVariable(Value *pointer) {
  if (Value *known = shadowPointers.lookup(pointer))
    return known;
  auto *step = cast<Instruction>(pointer);
  Instruction *twin = step->clone();
  twin->insertBefore(step->getIterator());
  shadowPointers[pointer] = twin;
  for (Use &operand : twin->operands())
    if (operand->getType()->isPointerTy())
      operand.set(inShadowVariable(operand));
  if (auto *variable = dyn_cast<AllocaInst>(twin)) {
    // The lowering's own variables have spare room that nothing sets.
    Emitter emit(kernel, &*kernel.body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    variable->moveBefore(kernel.body->getEntryBlock().begin());
    markInternal(emit.CreateMemSet(variable, emit.getInt8(0),
                                   *variable->getAllocationSize(kernel.layout()),
                                   variable->getAlign()));
  }
  return twin;
}

Expr ShadowMemory::offsetToShadow(Emitter &emit, const Region &region) {
  Type *word = emit.getInt64Ty();
  if (region.kind == Region::Stack)
    return emit.int64(kernel.code.stackBytes);
  if (region.kind == Region::Unknown)
    return askHook(emit, "emu_offset_to_shadow", word, {emit.addressOf(region.root)});
  const auto field = [&](Type *type, Value *record, std::uint64_t offset) {
    return loadInvariant(emit, type, emit.offsetPointer(record, emit.int64(offset)));
  };
  const Expr offsets = checkState(emit, CheckId::Uninitialised);
  if (region.kind != Region::Argument)
    return field(word, offsets, offsetof(ShadowOffsets, ofLocalMemory));
  return field(word, field(emit.getPtrTy(), offsets, offsetof(ShadowOffsets, ofArguments)),
               region.argumentOffset);
}

void ShadowMemory::withShadow(Emitter &emit, Value *pointer, function_ref<void(Expr)> body,
                              function_ref<void()> otherwise) {
  const Region region = regions.of(pointer);
  if (!taint.needsShadow(region))
    return otherwise ? otherwise() : void();
  if (region.kind == Region::Variable)
    return body(emit(inShadowVariable(pointer)));
  // At the start it is read just once, and can always be read.
  Emitter start(kernel, &*kernel.body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const Expr offset = emit(offsetToShadow(region.kind == Region::Unknown ? emit : start, region));
  const auto inShadow = [&] { body(emit.offsetPointer(pointer, offset)); };
  if (!region.mayBeDeviceMemory())
    inShadow();
  else if (otherwise)
    emit.eitherOr(offset.isNot(0), inShadow, otherwise);
  else
    emit.onlyIf(offset.isNot(0), inShadow);
}

Expr ShadowMemory::tagsFor(Value *pointer, const Expr &tags) const {
  static_assert(inDeviceMemory == 0x80);
  if (!regions.of(pointer).mayBeDeviceMemory())
    return tags;
  if (tags.type()->isAggregateType())
    return (*tags.emitter)(Constant::getNullValue(tags.type()));
  return tags | topBitOfNonZeroBytes(tags);
}

Expr ShadowMemory::read(Emitter &emit, Instruction &access, Type *type) {
  AllocaInst *tags = emit.variableWith(Constant::getNullValue(shadowType(type)));
  if (hasShadowOfItsSize(kernel, type))
    withShadow(emit, access.getOperand(0), [&](const Expr &shadow) {
      LoadInst *load = emit.CreateAlignedLoad(shadowType(type), shadow, alignmentOf(access));
      markInternal(load);
      emit.CreateStore(load, tags);
    });
  return emit.read(tags);
}

void ShadowMemory::write(Emitter &emit, Instruction &access, Value *pointer, const Expr &tags) {
  withShadow(emit, pointer, [&](const Expr &shadow) {
    markInternal(emit.CreateAlignedStore(tagsFor(pointer, tags), shadow, alignmentOf(access)));
  });
}

void ShadowMemory::update(Emitter &emit, Instruction &atomic) {
  Value *pointer = atomic.getOperand(0), *operand = storedValue(atomic);
  if (taint.needsShadow(&atomic)) {
    const Expr old = read(emit, atomic, operand->getType());
    Type *type = shadowType(atomic.getType());
    values.setTags(&atomic, type == old.type() ? old : spreadTag(anyTag(old), type));
  }
  const auto *change = dyn_cast<AtomicRMWInst>(&atomic);
  const auto *constant = dyn_cast<Constant>(operand);
  const bool replaces =
      change &&
      (change->getOperation() == AtomicRMWInst::Xchg ||
       (change->getOperation() == AtomicRMWInst::And && constant && constant->isNullValue()));
  const Expr tags = values.tagsToStore(emit, operand);
  // Writing the old tags back could undo what another thread has initialised meanwhile.
  if (replaces)
    write(emit, atomic, pointer, tags);
  else if (change && taint.needsShadow(operand))
    emit.onlyIf(emit.CreateFreeze(tags.isNot(0)), [&] { write(emit, atomic, pointer, tags); });
}

void ShadowMemory::fill(Emitter &emit, MemIntrinsic &block, const Expr &tag) {
  withShadow(emit, block.getRawDest(), [&](const Expr &shadow) {
    markInternal(emit.CreateMemSet(shadow, tagsFor(block.getRawDest(), tag), block.getLength(),
                                   block.getDestAlign()));
  });
}

void ShadowMemory::copy(Emitter &emit, MemTransferInst &transfer) {
  Value *from = transfer.getRawSource(), *to = transfer.getRawDest();
  const bool leavesKernel =
      regions.of(to).mayBeDeviceMemory() && regions.of(from).kind != Region::Argument;
  const auto copyFrom = [&](const Expr &source) {
    withShadow(emit, to, [&](const Expr &target) {
      markInternal(emit.CreateMemTransferInst(transfer.getIntrinsicID(), target,
                                              transfer.getDestAlign(), source,
                                              transfer.getSourceAlign(), transfer.getLength()));
      if (leavesKernel)
        emit.forRange(emit.int64(0), emit(transfer.getLength()).resized(64), emit.int64(1),
                      [&](const Expr &i) {
                        const Expr byte = emit.offsetPointer(target, i);
                        emit.storeInternal(tagsFor(to, emit.loadInternal(emit.getInt8Ty(), byte)),
                                           byte);
                      });
    });
  };
  if (taint.needsShadow(regions.of(to)))
    withShadow(emit, from, copyFrom, [&] { fill(emit, transfer, emit(emit.getInt8(0))); });
}

void ShadowMemory::clear(CallInst &variable) {
  Emitter emit(kernel, variable.getNextNode());
  markInternal(
      emit.CreateMemSet(emit.offsetPointer(&variable, offsetToShadow(emit, {Region::Stack})),
                        emit.getInt8(0), variable.getArgOperand(1), Align()));
}

void ShadowMemory::follow(Instruction &access) {
  Emitter emit(kernel, access.getNextNode());
  emit.SetCurrentDebugLocation(access.getDebugLoc());
  Value *stored = storedValue(access);
  if (isa<LoadInst>(access)) {
    if (taint.needsShadow(&access))
      values.setTags(&access, read(emit, access, access.getType()));
  } else if (auto *transfer = dyn_cast<MemTransferInst>(&access)) {
    copy(emit, *transfer);
  } else if (auto *block = dyn_cast<MemSetInst>(&access)) {
    fill(emit, *block, values.tagsToStore(emit, stored));
  } else if (!isa<StoreInst>(access)) {
    update(emit, access);
  } else if (hasShadowOfItsSize(kernel, stored->getType())) {
    write(emit, access, access.getOperand(1), values.tagsToStore(emit, stored));
  } else {
    const std::uint64_t bytes = kernel.layout().getTypeStoreSize(stored->getType());
    write(emit, access, access.getOperand(1), emit(emit.getIntN(8 * bytes, 0)));
  }
}

} // namespace emu::uninitialised
