#include "compiler/marks.h"

#include "compiler/debug/source_names.h"
#include "compiler/roots.h"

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

SiteKind kindOf(const Instruction &instruction, const Use &pointer) {
  if (const auto *block = dyn_cast<MemIntrinsic>(&instruction))
    return &pointer == &block->getRawDestUse() ? SiteKind::Write : SiteKind::Read;
  if (isa<LoadInst>(instruction))
    return instruction.isAtomic() ? SiteKind::AtomicRead : SiteKind::Read;
  return instruction.isAtomic() ? SiteKind::AtomicWrite : SiteKind::Write;
}

std::pair<Value *, Align> sizeAndAlignment(Emitter &emit, Instruction &instruction) {
  const auto ofType = [&](Type *type, Align alignment) -> std::pair<Value *, Align> {
    return {emit.int64(emit.kernel.layout().getTypeStoreSize(type)),
            std::min(alignment, maxRequiredAlignment)};
  };
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return ofType(update->getType(), update->getAlign());
  if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return ofType(exchange->getNewValOperand()->getType(), exchange->getAlign());
  if (auto *block = dyn_cast<MemIntrinsic>(&instruction))
    return {emit(block->getLength()).resized(64), Align()};
  return ofType(getLoadStoreType(&instruction), getLoadStoreAlignment(&instruction));
}

/// If the pointer comes out of this primitive, puts what went in in its place.
CallInst *unwrap(Use &pointer, Primitive primitive) {
  if (primitiveOf(pointer) != primitive)
    return nullptr;
  auto *wrapper = cast<CallInst>(pointer);
  pointer.set(wrapper->getArgOperand(0));
  return wrapper;
}

class AccessMarker {
public:
  explicit AccessMarker(Kernel &kernel) : kernel(kernel) {}

  std::optional<AccessMark> mark(Instruction &instruction, Use &pointer) {
    Emitter emit(kernel, &instruction);
    const CallInst *atomic = unwrap(pointer, Primitive::Atomic);
    const CallInst *ofLane = unwrap(pointer, Primitive::OfLane);
    Value *root = rootOf(pointer);
    if (root && primitiveOf(root) == Primitive::Arguments)
      return std::nullopt;

    const auto [size, alignment] = sizeAndAlignment(emit, instruction);
    const auto *bytes = dyn_cast<ConstantInt>(size);
    Site site{.kind = kindOf(instruction, pointer),
              .bytes = bytes ? bytes->getZExtValue() : 0,
              .alignment = static_cast<std::uint32_t>(alignment.value()),
              .promise = promiseOf(pointer)};
    if (auto *variable = dyn_cast_or_null<AllocaInst>(root)) {
      variable->setAlignment(std::max(variable->getAlign(), alignment));
      site.privateBytes = *variable->getAllocationSize(kernel.layout());
    } else if (root && primitiveOf(root) == Primitive::StackVariable) {
      if (const auto *fixed = dyn_cast<ConstantInt>(cast<CallInst>(root)->getArgOperand(1)))
        site.privateBytes = fixed->getZExtValue();
    }
    if (std::int64_t offset = 0;
        site.privateBytes > 0 && bytes &&
        GetPointerBaseWithConstantOffset(pointer, offset, kernel.layout()) == root &&
        fitsVariable(offset, site.bytes, site))
      return std::nullopt;
    if (site.privateBytes > 0)
      site.variable = sourceNameOf(*root);
    const auto *scope = atomic ? dyn_cast<ConstantInt>(atomic->getOperand(AtomicScope)) : nullptr;
    if (scope)
      site.scope = std::max(static_cast<Scope>(scope->getZExtValue()), Scope::Device);
    AccessMark access{.instruction = &instruction,
                      .pointer = &pointer,
                      .root = root,
                      .size = size,
                      .lane = ofLane ? ofLane->getArgOperand(1) : emit.getInt32(noLane),
                      .site = siteFor(site, instruction, ofLane)};
    if (atomic && !scope)
      for (const Scope narrower : {Scope::WorkGroup, Scope::SubGroup, Scope::WorkItem}) {
        site.scope = narrower;
        kernel.addSite(site, instruction.getDebugLoc());
      }
    if (atomic)
      access.atomic = {atomic->getOperand(AtomicScope), atomic->getOperand(AtomicSemantics),
                       atomic->getOperand(AtomicFailureSemantics)};
    else if (instruction.isAtomic()) // As in ESIMD, which orders accesses with fences alone.
      access.atomic = {emit.scopeValue(Scope::Device), emit.getInt32(semantics::relaxed),
                       emit.getInt32(semantics::relaxed)};
    emit.primitive(Primitive::Access, emit.getVoidTy(),
                   {emit.int32(access.site), pointer, size, access.lane});
    return access;
  }

private:
  /// The lanes of one ESIMD instruction share a site, so that unrolling them renumbers nothing.
  std::uint32_t siteFor(const Site &site, const Instruction &instruction, const CallInst *ofLane) {
    if (!ofLane)
      return kernel.addSite(site, instruction.getDebugLoc());
    const auto [entry, isNew] = laneSites.try_emplace({ofLane->getArgOperand(2), site.kind});
    if (isNew)
      entry->second = kernel.addSite(site, instruction.getDebugLoc());
    return entry->second;
  }

  Kernel &kernel;
  std::map<std::pair<const Value *, SiteKind>, std::uint32_t> laneSites;
};

void eraseCalls(Kernel &kernel, Primitive primitive) {
  for (CallInst *call : callsOf(*kernel.body, primitive))
    replace(call, call->getArgOperand(0));
}

} // namespace

void holdLoads(Kernel &kernel) {
  for (LoadInst *load : allOf<LoadInst>(*kernel.body)) {
    const Value *object = getUnderlyingObject(load->getPointerOperand());
    const bool isFixedVariable =
        isa<AllocaInst>(load->getPointerOperand()->stripInBoundsConstantOffsets());
    if (Emitter emit(kernel, load->getNextNode());
        !isInternal(*load) && !isFixedVariable && primitiveOf(object) != Primitive::Arguments)
      emit.primitive(Primitive::Hold, emit.getVoidTy(), {load});
  }
}

void releaseLoads(Kernel &kernel) { eraseCalls(kernel, Primitive::Hold); }

Marks markAccesses(Kernel &kernel) {
  Marks marks;
  AccessMarker marker(kernel);
  std::uint32_t stretch = 0;
  for (Instruction *instruction : allOf(*kernel.body)) {
    stretch += instruction->isTerminator() || primitiveOf(instruction) == Primitive::Sync;
    if (!isInternal(*instruction))
      for (Use *pointer : accessedPointers(*instruction))
        if (std::optional<AccessMark> access = marker.mark(*instruction, *pointer))
          marks.accesses.emplace_back(*access).stretch = stretch;
  }
  eraseCalls(kernel, Primitive::Atomic);
  eraseCalls(kernel, Primitive::OfLane);
  for (CallInst *call : callsOf(*kernel.body, Primitive::Sync))
    marks.syncs.push_back({call, constantOperand<SyncOrigin>(*call, SyncKind),
                           constantOperand<Scope>(*call, SyncParticipants),
                           call->getArgOperand(SyncScope), call->getArgOperand(SyncSemantics),
                           call->getArgOperand(SyncBarrier)});
  return marks;
}

void eraseMarks(Kernel &kernel) {
  eraseCalls(kernel, Primitive::Access);
  eraseCalls(kernel, Primitive::Sync);
}

bool fitsVariable(std::uint64_t offset, std::uint64_t size, const Site &site) {
  return offset <= site.privateBytes && size <= site.privateBytes - offset &&
         offset % site.alignment == 0;
}

} // namespace emu
