// Tests each access against its site's cached bounds, and asks the engine when that fails.
#include "compiler/cpu/check_pass.h"
#include "compiler/cpu/lanes.h"
#include "compiler/roots.h"
#include "kernel_checks/bounds/bounds.h"

using namespace llvm;

namespace emu::bounds {
namespace {

enum Operand : std::uint8_t {
  SiteIndex,
  Position, ///< The address; for a private variable, the offset into it.
  Address,
  Size,
  Root,
  Item,
  Lane,
};

/// A root that may name another object each time, as `table[i]` does, has to be tested too.
constexpr char withFixedRoot = 'f', withChangingRoot = 'c';

const Site &siteOf(const Kernel &kernel, const CallInst &check) {
  return kernel.code.sites[constantOperand(check, SiteIndex)];
}

/// Whether the root is the same for every work-item of the launch, at all times.
bool isFixed(Value *root) {
  if (primitiveOf(root) == Primitive::Object) {
    Value *inner = rootOf(cast<CallInst>(root)->getArgOperand(0));
    return inner && (primitiveOf(inner) == Primitive::LocalMemory || isFixed(inner));
  }
  return isa<AllocaInst>(root) || argumentOffsetOf(root).has_value();
}

void insertCheck(Kernel &kernel, const AccessMark &access) {
  Emitter emit(kernel, access.instruction);
  const bool knowsRoot = access.root && primitiveOf(access.root) != Primitive::LocalMemory;
  const Expr address = emit.addressOf(*access.pointer);
  const Expr root = knowsRoot ? emit.addressOf(access.root) : address;
  const bool isPrivate = kernel.code.sites[access.site].privateBytes > 0;
  emitCheck(emit, CheckId::Bounds, emit.getVoidTy(),
            {emit.int32(access.site), isPrivate ? address - root : address, address, access.size,
             root, emit.localIndex().resized(32), access.lane},
            knowsRoot && !isFixed(access.root) ? withChangingRoot : withFixedRoot);
}

void instrument(Kernel &kernel, const Marks &marks) {
  for (const AccessMark &access : marks.accesses)
    insertCheck(kernel, access);
  // A pointer to one may come back from memory, where only its address says what it points to.
  for (CallInst *variable : callsOf(*kernel.body, Primitive::StackVariable)) {
    Emitter emit(kernel, variable);
    callHook(emit, "emu_note_variable", emit.getVoidTy(),
             {emit.addressOf(variable->getArgOperand(0)), variable->getArgOperand(1)});
  }
}

bool isProven(const Kernel &kernel, const CallInst &check) {
  const auto *offset = dyn_cast<ConstantInt>(check.getArgOperand(Position));
  const auto *size = dyn_cast<ConstantInt>(check.getArgOperand(Size));
  return offset && size &&
         fitsVariable(offset->getZExtValue(), size->getZExtValue(), siteOf(kernel, check));
}

Expr cached(Emitter &emit, const CallInst &check, std::size_t field) {
  const std::uint64_t offset = constantOperand(check, SiteIndex) * sizeof(CachedBounds) + field;
  return emit.load(emit.getInt64Ty(),
                   emit.offsetPointer(checkState(emit, CheckId::Bounds), emit.int64(offset)));
}

/// The quick test, for one position and root or a vector of each. False leaves it to the engine.
Expr isKnownValid(Emitter &emit, const CallInst &check, const Expr &position, const Expr &root) {
  const Site &site = siteOf(emit.kernel, check);
  if (site.bytes == 0 || (site.privateBytes > 0 && site.bytes > site.privateBytes))
    return position.below(0);
  // Rotation sends a misaligned offset far past any limit.
  const auto inUnits = [&](const Expr &offset) {
    return offset.apply(Intrinsic::fshr, offset, Log2_32(site.alignment));
  };
  if (site.privateBytes > 0)
    return inUnits(position).below((site.privateBytes - site.bytes) / site.alignment + 1);
  const Expr first = cached(emit, check, offsetof(CachedBounds, first));
  const Expr inside =
      inUnits(position - first).below(cached(emit, check, offsetof(CachedBounds, count)));
  if (actionOf(check) == withFixedRoot)
    return inside;
  const Expr distance = root - cached(emit, check, offsetof(CachedBounds, firstRoot));
  return inside & distance.below(cached(emit, check, offsetof(CachedBounds, rootReach)));
}

Value *widen(LaneEmitter &emit, CallInst &check, Value *mask) {
  Value *position = check.getArgOperand(Position), *root = check.getArgOperand(Root);
  const auto checkEach = [&] {
    const Expr valid = isKnownValid(emit, check, emit.vectorOf(position), emit.vectorOf(root));
    const Expr doubtful = emit.among(mask, ~valid);
    emit.rarely(emit.anyLane(doubtful), [&] { emit.emitLaneByLane(check, doubtful); });
  };
  const Shape shape = emit.shapeOf(position);
  const bool oneRoot = actionOf(check) == withFixedRoot || emit.shapeOf(root).isUniform();
  if (shape.kind == Shape::Varying || !isInt<32>(shape.stride) || !oneRoot ||
      shape.stride % siteOf(emit.kernel, check).alignment != 0) {
    checkEach();
    return nullptr;
  }
  const Expr first = emit.scalarOf(position), last = first + shape.stride * (emit.width - 1);
  const Expr start = actionOf(check) == withFixedRoot ? first : emit.scalarOf(root);
  const Expr firstIsValid = isKnownValid(emit, check, first, start);
  const Expr valid = firstIsValid & isKnownValid(emit, check, last, start);
  emit.rarely(~emit(emit.CreateFreeze(valid & emit.guardOf(position))), checkEach);
  return nullptr;
}

Value *lower(Emitter &emit, CallInst &check) {
  const auto operand = [&](Operand i) { return emit(check.getArgOperand(i)); };
  emit.rarely(~isKnownValid(emit, check, operand(Position), operand(Root)), [&] {
    failUnless(emit, "emu_check_bounds",
               {operand(SiteIndex), operand(Address), operand(Size), operand(Root), operand(Item),
                operand(Lane)});
  });
  return nullptr;
}

} // namespace

extern const CheckPass pass = {.id = CheckId::Bounds,
                               .instrument = instrument,
                               .isProven = isProven,
                               .widen = widen,
                               .lower = lower};

} // namespace emu::bounds
