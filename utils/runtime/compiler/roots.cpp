#include "compiler/roots.h"

#include "compiler/primitives.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace emu {
namespace {

/// Keeps the time for a kernel linear in its size.
constexpr unsigned maxTracedValues = 128;

/// No value: a path that leads back into itself, and so agrees with any other.
using Root = std::optional<Value *>;

class Tracer {
public:
  Root trace(Value *value) {
    if (++steps > maxTracedValues)
      return nullptr;
    if (!open.insert(value).second)
      return std::nullopt;
    const Root root = step(value);
    open.erase(value);
    return root;
  }

private:
  Root step(Value *value) {
    const bool isPointer = value->getType()->isPtrOrPtrVectorTy();
    auto *instruction = dyn_cast<Instruction>(value);
    const auto operand = [&](unsigned i) { return trace(instruction->getOperand(i)); };
    if (primitiveOf(value) == Primitive::OfLane)
      return operand(0);
    switch (instruction ? instruction->getOpcode() : 0) {
    case Instruction::GetElementPtr:
    case Instruction::AddrSpaceCast:
    case Instruction::PtrToInt:
    case Instruction::Freeze:
    case Instruction::ExtractElement:
      return operand(0);
    case Instruction::IntToPtr: {
      const Root root = operand(0);
      return root == nullptr && value->getType()->isPointerTy() ? value : root;
    }
    case Instruction::Add: {
      const Root left = operand(0), right = operand(1);
      return left == nullptr ? right : right == nullptr ? left : nullptr;
    }
    case Instruction::Sub:
      return operand(1) == nullptr ? operand(0) : nullptr;
    case Instruction::InsertElement:
    case Instruction::ShuffleVector:
      return isa<UndefValue>(instruction->getOperand(0))   ? operand(1)
             : isa<UndefValue>(instruction->getOperand(1)) ? operand(0)
                                                           : common(*instruction, 0, 2);
    case Instruction::Select:
      return common(*instruction, 1, 3);
    case Instruction::PHI:
      return common(*instruction, 0, instruction->getNumOperands());
    default:
      return isPointer && !value->getType()->isVectorTy() ? value : nullptr;
    }
  }

  Root common(Instruction &instruction, unsigned first, unsigned end) {
    Root shared;
    for (unsigned i = first; i < end; ++i) {
      const Root root = trace(instruction.getOperand(i));
      if (root && shared && root != shared)
        return nullptr;
      shared = root ? root : shared;
    }
    return shared;
  }

  SmallPtrSet<Value *, 16> open;
  unsigned steps = 0;
};

} // namespace

Value *rootOf(Value *pointer) { return Tracer().trace(pointer).value_or(nullptr); }

bool isOnStack(const Value *root) {
  return root && is_contained({Primitive::Stack, Primitive::StackVariable}, primitiveOf(root));
}

bool isPrivateRoot(const Value *root) {
  return isa_and_nonnull<AllocaInst>(root) || isOnStack(root);
}

std::optional<std::uint64_t> argumentOffsetOf(const Value *value) {
  if (const auto *pointer = dyn_cast<IntToPtrInst>(value))
    value = pointer->getOperand(0);
  const auto *load = dyn_cast<LoadInst>(value);
  std::int64_t offset = 0;
  if (!load || load->getDataLayout().getTypeStoreSize(load->getType()) != sizeof(std::uint64_t) ||
      primitiveOf(GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset,
                                                   load->getDataLayout())) != Primitive::Arguments)
    return std::nullopt;
  return offset;
}

} // namespace emu
