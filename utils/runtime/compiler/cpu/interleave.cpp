// Stores the lanes' copies of a private array element by element, so that an access with the same
// index in every lane is one vector.
#include "compiler/cpu/stages.h"
#include "compiler/roots.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {
namespace {

/// Every access to the variable; none if its address can get to where it cannot be followed.
SmallSetVector<Instruction *, 8> accessesTo(AllocaInst &variable) {
  SmallSetVector<Instruction *, 8> accesses, derived;
  derived.insert(&variable);
  for (std::size_t i = 0; i < derived.size(); ++i)
    for (Use &use : derived[i]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      const bool isDistance =
          user->getOpcode() == Instruction::Sub &&
          all_of(user->operands(), [&](Value *operand) { return rootOf(operand) == &variable; });
      if (isa<ICmpInst>(user) || isDistance || primitiveOf(user) == Primitive::Check)
        continue;
      if (is_contained(accessedPointers(*user), &use) && rootOf(use) == &variable)
        accesses.insert(user);
      else if (isa<GetElementPtrInst, CastInst, PHINode, SelectInst, BinaryOperator>(user))
        derived.insert(user);
      else
        return {};
    }
  return accesses;
}

/// The size of the whole elements in which all the accesses work, or zero.
std::uint64_t elementBytes(ArrayRef<Instruction *> accesses) {
  std::uint64_t bytes = 0;
  for (Instruction *access : accesses) {
    if (isa<MemSetInst, MemCpyInst>(access))
      continue;
    if (!isa<LoadInst, StoreInst>(access))
      return 0;
    const std::uint64_t size = access->getDataLayout().getTypeStoreSize(getLoadStoreType(access));
    if ((bytes != 0 && size != bytes) || getLoadStoreAlignment(access) < size)
      return 0;
    bytes = size;
  }
  return bytes;
}

bool coversWholeElements(Instruction &access, const AllocaInst &variable, std::uint64_t bytes) {
  const auto *block = dyn_cast<MemIntrinsic>(&access);
  if (!block)
    return true;
  const auto *length = dyn_cast<ConstantInt>(block->getLength());
  return length && length->getZExtValue() % bytes == 0 &&
         all_of(accessedPointers(access), [&](Use *pointer) {
           return rootOf(*pointer) != &variable ||
                  pointer->get()->getPointerAlignment(access.getDataLayout()) >= bytes;
         });
}

void splitIntoElements(Kernel &kernel, MemIntrinsic &block, std::uint64_t bytes) {
  Emitter emit(kernel, &block);
  IntegerType *element = emit.getIntNTy(8 * bytes);
  emit.forRange(
      emit.int64(0), emit(block.getLength()).resized(64), emit.int64(bytes), [&](Expr at) {
        const auto *fill = dyn_cast<MemSetInst>(&block);
        const Expr value =
            fill ? emit(fill->getValue()).resized(element) * 0x0101'0101'0101'0101
                 : emit.load(element,
                             emit.offsetPointer(cast<MemCpyInst>(block).getRawSource(), at));
        emit.store(value, emit.offsetPointer(block.getRawDest(), at));
      });
  block.eraseFromParent();
}

void interleave(Kernel &kernel, AllocaInst &variable) {
  const SmallSetVector<Instruction *, 8> accesses = accessesTo(variable);
  const std::uint64_t bytes = elementBytes(accesses.getArrayRef());
  if (bytes == 0 || !all_of(accesses, [&](Instruction *access) {
        return coversWholeElements(*access, variable, bytes);
      }))
    return;
  for (Instruction *access : accesses)
    if (auto *block = dyn_cast<MemIntrinsic>(access))
      splitIntoElements(kernel, *block, bytes);

  const unsigned width = kernel.code.width;
  Emitter start(kernel, &variable);
  AllocaInst *shared = start.variable(
      ArrayType::get(start.getInt8Ty(), *variable.getAllocationSize(kernel.layout()) * width));
  shared->setAlignment(Align(64));
  markInternal(shared);
  for (Instruction *access : accessesTo(variable)) {
    Emitter emit(kernel, access);
    Use &pointer = *accessedPointers(*access).front();
    const Expr offset = emit.addressOf(pointer) - emit.addressOf(&variable);
    const Expr lane = emit.primitive(Primitive::Lane, emit.getInt64Ty());
    pointer.set(emit.offsetPointer(shared, offset * width + lane * bytes));
  }
}

} // namespace

void interleavePrivateArrays(Kernel &kernel) {
  for (AllocaInst *variable : allOf<AllocaInst>(*kernel.body))
    interleave(kernel, *variable);
}

} // namespace emu
