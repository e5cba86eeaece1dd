// The compiler's half of the memory checks. engines/cpu/access_check.cpp has the other.
#include "compiler/cpu/context.h"
#include "compiler/cpu/roots.h"
#include "compiler/cpu/stages.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {
namespace {

/// Wider vectors claim their whole size as their alignment, which no device asks for.
constexpr Align maxRequiredAlignment = Align::Constant<16>();

Promise promiseOf(const Value *pointer) {
  while (true) {
    switch (pointer->getType()->getPointerAddressSpace()) {
    case DeviceOnlySpace:
      return Promise::DeviceOnly;
    case HostOnlySpace:
      return Promise::HostOnly;
    case LocalSpace:
      return Promise::Local;
    default:
      if (!isa<GetElementPtrInst, AddrSpaceCastInst>(pointer))
        return Promise::None;
      pointer = cast<Instruction>(pointer)->getOperand(0);
    }
  }
}

struct Access {
  SiteKind kind;
  Value *size;
  Align alignment;
};

Access describeAccess(Emitter &emit, Instruction &instruction, const Use &pointer) {
  const auto ofType = [&](Type *type, SiteKind kind, Align alignment) -> Access {
    return {instruction.isAtomic() ? SiteKind::Atomic : kind,
            emit.int64(emit.kernel.layout().getTypeStoreSize(type)),
            std::min(alignment, maxRequiredAlignment)};
  };
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return ofType(update->getType(), SiteKind::Atomic, update->getAlign());
  if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return ofType(exchange->getNewValOperand()->getType(), SiteKind::Atomic, exchange->getAlign());
  if (auto *block = dyn_cast<MemIntrinsic>(&instruction))
    return {&pointer == &block->getRawDestUse() ? SiteKind::Write : SiteKind::Read,
            emit(block->getLength()).resized(64), Align()};
  return ofType(getLoadStoreType(&instruction),
                isa<LoadInst>(instruction) ? SiteKind::Read : SiteKind::Write,
                getLoadStoreAlignment(&instruction));
}

bool fitsVariable(std::uint64_t offset, std::uint64_t size, const Site &site) {
  return offset <= site.privateBytes && size <= site.privateBytes - offset &&
         offset % site.alignment == 0;
}

void insertCheck(Kernel &kernel, Instruction &instruction, const Use &use) {
  Emitter emit(kernel, &instruction);
  Value *pointer = use.get(), *lane = emit.int32(noLane);
  if (primitiveOf(pointer) == Primitive::OfLane) {
    lane = cast<CallInst>(pointer)->getArgOperand(1);
    pointer = cast<CallInst>(pointer)->getArgOperand(0);
  }
  Value *root = rootOf(pointer);
  if (root && primitiveOf(root) == Primitive::Arguments)
    return;
  if (!root || primitiveOf(root) == Primitive::LocalMemory)
    root = pointer;

  const Access access = describeAccess(emit, instruction, use);
  Site site{.kind = access.kind,
            .alignment = static_cast<std::uint32_t>(access.alignment.value()),
            .promise = promiseOf(pointer)};
  if (auto *variable = dyn_cast<AllocaInst>(root)) {
    variable->setAlignment(std::max(variable->getAlign(), access.alignment));
    site.privateBytes = *variable->getAllocationSize(kernel.layout());
    std::int64_t offset = 0;
    if (const auto *size = dyn_cast<ConstantInt>(access.size);
        size && GetPointerBaseWithConstantOffset(pointer, offset, kernel.layout()) == variable &&
        fitsVariable(offset, size->getZExtValue(), site))
      return;
  }
  const Expr address = emit.addressOf(pointer), start = emit.addressOf(root);
  emit.primitive(Primitive::Check, emit.getVoidTy(),
                 {emit.int32(kernel.addSite(site, instruction.getDebugLoc())),
                  site.privateBytes > 0 ? address - start : address, address, access.size, start,
                  emit.localIndex().resized(32), lane});
}

std::uint32_t siteOf(const CallInst &check) {
  return cast<ConstantInt>(check.getArgOperand(CheckedSite))->getZExtValue();
}

/// A store to what was just loaded needs no second look.
bool repeatsCheck(const Instruction &access, const LoadInst *lastLoad) {
  const auto *store = dyn_cast<StoreInst>(&access);
  return store && lastLoad && lastLoad->getParent() == store->getParent() &&
         lastLoad->getPointerOperand() == store->getPointerOperand() &&
         lastLoad->getType() == store->getValueOperand()->getType() &&
         lastLoad->getAlign() >= store->getAlign();
}

Use *maskedAccessPointer(Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  switch (intrinsic ? intrinsic->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::masked_load:
  case Intrinsic::masked_gather:
    return &instruction.getOperandUse(0);
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
    return &instruction.getOperandUse(1);
  default:
    return nullptr;
  }
}

bool mayBeTagged(Value *pointer) {
  const Value *root = rootOf(pointer);
  if (!root)
    return true;
  const std::optional<Primitive> primitive = primitiveOf(root);
  return !isa<AllocaInst>(root) && root->getType()->getPointerAddressSpace() != LocalSpace &&
         (!primitive || primitive == Primitive::Object);
}

/// The tag is cleared on the base, where the optimiser can take that out of loops.
Value *untagged(Emitter &emit, Value *pointer) {
  auto *step = dyn_cast<GetElementPtrInst>(pointer);
  if (!step || isa<Constant>(step->getPointerOperand()))
    return (emit.addressOf(pointer) & ~deviceTag).as(pointer->getType());
  return emit.CreateGEP(step->getSourceElementType(), untagged(emit, step->getPointerOperand()),
                        SmallVector<Value *>(step->indices()));
}

} // namespace

void insertChecks(Kernel &kernel) {
  const LoadInst *lastLoad = nullptr;
  for (Instruction *instruction : allOf(*kernel.body)) {
    if (isInternal(*instruction) || repeatsCheck(*instruction, lastLoad))
      continue;
    for (const Use *pointer : accessedPointers(*instruction))
      insertCheck(kernel, *instruction, *pointer);
    if (const auto *load = dyn_cast<LoadInst>(instruction))
      lastLoad = load;
  }
  for (CallInst *call : callsOf(*kernel.body, Primitive::OfLane))
    replace(call, call->getArgOperand(0));
}

void dropProvenChecks(Kernel &kernel) {
  for (CallInst *check : callsOf(*kernel.body, Primitive::Check)) {
    const auto *offset = dyn_cast<ConstantInt>(check->getArgOperand(CheckedPosition));
    const auto *size = dyn_cast<ConstantInt>(check->getArgOperand(CheckedSize));
    if (offset && size &&
        fitsVariable(offset->getZExtValue(), size->getZExtValue(),
                     kernel.code.sites[siteOf(*check)]))
      check->eraseFromParent();
  }
}

Expr isKnownValid(Emitter &emit, const CallInst &check, const Expr &position) {
  const Site &site = emit.kernel.code.sites[siteOf(check)];
  const auto *size = dyn_cast<ConstantInt>(check.getArgOperand(CheckedSize));
  if (!size || (site.privateBytes > 0 && size->getZExtValue() > site.privateBytes))
    return position.below(0);
  // Rotation sends a misaligned offset far past any limit.
  const auto inUnits = [&](const Expr &offset) {
    return offset.apply(Intrinsic::fshr, offset, Log2_32(site.alignment));
  };
  if (site.privateBytes > 0)
    return inUnits(position).below((site.privateBytes - size->getZExtValue()) / site.alignment + 1);
  const auto field = [&](std::size_t offset) {
    const Expr windows = contextPointer(emit, offsetof(GroupContext, windows));
    return emit.load(
        emit.getInt64Ty(),
        emit.offsetPointer(windows, emit.int64(siteOf(check) * sizeof(Window) + offset)));
  };
  return inUnits(position - field(offsetof(Window, low))).below(field(offsetof(Window, limit)));
}

void untagAccesses(Kernel &kernel) {
  for (Instruction *instruction : allOf(*kernel.body)) {
    SmallVector<Use *, 2> pointers = accessedPointers(*instruction);
    if (Use *masked = maskedAccessPointer(*instruction))
      pointers.push_back(masked);
    for (Use *pointer : pointers)
      if (Emitter emit(kernel, instruction); mayBeTagged(*pointer))
        pointer->set(untagged(emit, *pointer));
  }
}

} // namespace emu
