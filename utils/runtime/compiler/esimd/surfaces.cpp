// The memories that ESIMD reaches by offset: SLM, and the buffers of stateful accessors.
#include "compiler/constant_casts.h"
#include "compiler/esimd/lanes.h"
#include "compiler/esimd/lowerings.h"
#include "compiler/esimd/table.h"
#include "compiler/roots.h"

using namespace llvm;

namespace emu {
namespace esimd {
namespace {

constexpr std::uint64_t slmIndex = 254;

/// The headers make a binding table index by cutting a pointer down to 32 bits. This repeats the
/// index's way through the kernel with the whole pointer.
class SurfaceTracer {
public:
  Value *pointerOf(Value *index) {
    if (Value *known = pointers.lookup(index))
      return known;
    PointerType *type = PointerType::get(index->getContext(), GlobalSpace);
    if (isa<UndefValue>(index) || primitiveOf(index) == Primitive::Undefined)
      return ConstantPointerNull::get(type);
    if (auto *address = dyn_cast<PtrToIntInst>(index))
      return IRBuilder<>(address).CreateAddrSpaceCast(address->getPointerOperand(), type);
    if (isa<TruncInst, FreezeInst>(index))
      return pointerOf(cast<Instruction>(index)->getOperand(0));
    if (auto *choice = dyn_cast<SelectInst>(index)) {
      Value *ifTrue = pointerOf(choice->getTrueValue());
      Value *ifFalse = pointerOf(choice->getFalseValue());
      return pointers[index] =
                 IRBuilder<>(choice).CreateSelect(choice->getCondition(), ifTrue, ifFalse);
    }
    if (auto *merge = dyn_cast<PHINode>(index)) {
      PHINode *twin = IRBuilder<>(merge).CreatePHI(type, merge->getNumIncomingValues());
      pointers[index] = twin;
      for (const auto &[value, block] : zip(merge->incoming_values(), merge->blocks()))
        twin->addIncoming(pointerOf(value), block);
      return twin;
    }
    throw Unsupported("a surface index that is not taken from an accessor");
  }

private:
  DenseMap<Value *, Value *> pointers;
};

bool isLocal(const Value *pointer) {
  return pointer->getType()->getPointerAddressSpace() == LocalSpace;
}

Expr addressOfOffset(Emitter &emit, Value *offset) {
  // Signed, so that a miss before the start is reported as one.
  const Expr bytes = emit.addressOf(offset).resized(32).resized(64, /*isSigned=*/true);
  return emit.primitive(Primitive::Object, offset->getType(),
                        {emit.offsetPointer(emit.localMemory(), bytes)});
}

void rebaseCast(Kernel &kernel, AddrSpaceCastInst &cast) {
  Emitter emit(kernel, &cast);
  Value *from = cast.getPointerOperand();
  if (isLocal(from))
    cast.setOperand(0, addressOfOffset(emit, from));
  else if (isLocal(&cast))
    replace(&cast, (emit.addressOf(from) - emit.addressOf(emit.localMemory())).as(cast.getType()));
}

/// On Intel's GPUs the lower half of a generic pointer to SLM is its offset, and programs rely on
/// it.
void rebaseTruncation(Kernel &kernel, CastInst &cut) {
  Value *whole = cut.getOperand(0);
  const Value *root = rootOf(whole);
  if (!root || (root->getType()->getPointerAddressSpace() != GenericSpace && !isLocal(root)))
    return;
  Emitter emit(kernel, &cut);
  const Expr address = emit.addressOf(whole);
  const Expr offset = address - emit.addressOf(emit.localMemory());
  replace(&cut, emit.isLocalAddress(address).choose(offset, address).resized(cut.getType()));
}

} // namespace

Expr slmStart(Emitter &emit) { return emit(ConstantPointerNull::get(emit.getPtrTy(LocalSpace))); }

Expr surfaceStart(const Expr &index) {
  if (const auto *known = dyn_cast<ConstantInt>(&*index); known && known->equalsInt(slmIndex))
    return slmStart(*index.emitter);
  return (*index.emitter)(SurfaceTracer().pointerOf(index));
}

Value *surfaceAddress(Call &call) {
  auto *argument = dyn_cast<LoadInst>(&*call[0]);
  if (!argument || !call.type()->isPointerTy())
    throw Unsupported("a surface that is no argument of the kernel");
  return call.load(call.type(), argument->getPointerOperand());
}

void reserveSlm(Kernel &kernel) {
  std::uint64_t bytes = 0;
  for (CallInst *init : callsNamed(*kernel.body, "slm.init"))
    bytes = std::max(bytes, Call(kernel, *init).constant(0));
  if (bytes > 0 && kernel.addLocalVariable(bytes, 1) != 0)
    throw Unsupported("slm_init of a specialization constant beside other SLM");
}

} // namespace esimd

void rebaseSlm(Kernel &kernel) {
  // A constant offset, cast to a generic pointer, is no instruction yet.
  expandConstantCasts(*kernel.body);
  for (CastInst *cut : allOf<CastInst>(*kernel.body))
    if (isa<TruncInst, PtrToIntInst>(cut) && cut->getType()->isIntegerTy(32) &&
        kernel.layout().getTypeSizeInBits(cut->getSrcTy()) == 64)
      esimd::rebaseTruncation(kernel, *cut);

  for (Instruction *instruction : allOf(*kernel.body)) {
    for (Use *pointer : accessedPointers(*instruction)) {
      while (is_contained({Primitive::OfLane, Primitive::Atomic}, primitiveOf(*pointer)))
        pointer = &cast<CallInst>(*pointer)->getArgOperandUse(0);
      if (Emitter emit(kernel, cast<Instruction>(pointer->getUser()));
          esimd::isLocal(*pointer) && primitiveOf(*pointer) != Primitive::Object)
        pointer->set(esimd::addressOfOffset(emit, *pointer));
    }
    if (auto *cast = dyn_cast<AddrSpaceCastInst>(instruction))
      esimd::rebaseCast(kernel, *cast);
  }
}

} // namespace emu
