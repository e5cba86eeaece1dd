#include "compiler/cpu/divergence.h"

#include "compiler/primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {
namespace {

constexpr Shape varying{Shape::Varying};

unsigned bitsOf(const Value &value) {
  return value.getType()->isPointerTy() ? 64 : value.getType()->getScalarSizeInBits();
}

/// Whether each lane has to run it, even if all have the same operands.
bool isPerLane(const Instruction &instruction) {
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) ||
         primitiveOf(&instruction) == Primitive::Print;
}

} // namespace

bool isMonotonic(const Instruction &instruction) {
  const auto *bitwise = dyn_cast<PossiblyDisjointInst>(&instruction);
  return isa<SExtInst, ZExtInst, MinMaxIntrinsic>(instruction) || instruction.isIntDivRem() ||
         (instruction.isBitwiseLogicOp() && !(bitwise && bitwise->isDisjoint())) ||
         is_contained({Instruction::LShr, Instruction::AShr}, instruction.getOpcode());
}

std::uint64_t bytesPerLane(const AllocaInst &variable) {
  const std::uint64_t size = *variable.getAllocationSize(variable.getDataLayout());
  return alignTo(std::max<std::uint64_t>(size, 1), variable.getAlign());
}

Divergence::Divergence(Function &function, unsigned width)
    : width(width), dominators(function), postDominators(function), loops(dominators) {
  const ReversePostOrderTraversal<Function *> order(&function);
  for (BasicBlock *block : drop_begin(order)) {
    BasicBlock *parent = dominators[block]->getIDom()->getBlock();
    for (const Loop *loop = loops[parent]; loop && !loop->contains(block); loop = loops[parent])
      parent = loop->getLoopPreheader();
    parents[block] = parent;
    children[parent].push_back(block);
  }
  // Shapes start as good as they could be, and only get worse.
  for (bool changed = true; std::exchange(changed, false);)
    for (BasicBlock *block : order) {
      for (const Instruction &instruction : *block) {
        const Shape shape = infer(instruction);
        const auto [entry, isNew] = shapes.try_emplace(&instruction, shape);
        changed |= isNew;
        if (entry->second != shape && entry->second != varying) {
          entry->second = varying;
          changed = true;
        }
      }
      if (!shapeOf(block->getTerminator()).isUniform() && !forks.contains(block))
        noteFork(block);
    }
}

ArrayRef<BasicBlock *> Divergence::childrenOf(const BasicBlock *block) const {
  const auto found = children.find(block);
  return found == children.end() ? ArrayRef<BasicBlock *>() : found->second;
}

void Divergence::noteFork(BasicBlock *fork) {
  BasicBlock *reunion = postDominators[fork]->getIDom()->getBlock();
  forks[fork] = reunion;
  SetVector<BasicBlock *> apart;
  apart.insert(fork);
  for (std::size_t i = 0; i < apart.size(); ++i)
    for (BasicBlock *next : successors(apart[i])) {
      if (!isHeader(next) || !loops[next]->contains(apart[i])) {
        if (next != reunion)
          apart.insert(next);
      } else if (loops[next]->contains(fork) && next != reunion) {
        // Some lanes go round again, and may then leave by any exit.
        ownMask.insert(next);
        SmallVector<BasicBlock *> exits;
        loops[next]->getExitBlocks(exits);
        erase(exits, reunion);
        apart.insert(exits.begin(), exits.end());
        if (reunion && loops[next]->contains(reunion))
          ownMask.insert(reunion);
      }
    }
  for (BasicBlock *block : drop_begin(apart))
    if (dominators.dominates(parents[block], fork)) {
      ownMask.insert(block);
      joins.insert(block);
    }
  if (reunion && !isHeader(reunion))
    joins.insert(reunion);
}

Shape Divergence::inferPhi(const PHINode &phi) const {
  std::optional<Shape> shared;
  for (const Value *incoming : phi.incoming_values()) {
    if (isa<UndefValue>(incoming) || (isa<Instruction>(incoming) && !shapes.contains(incoming)))
      continue;
    const Shape shape = shapeOf(incoming);
    if (shape.kind != Shape::Strided || shared.value_or(shape) != shape)
      return varying;
    shared = shape;
  }
  return isJoin(phi.getParent()) ? varying : shared.value_or(Shape{});
}

std::optional<std::int64_t> Divergence::linearStride(const Instruction &instruction) const {
  // Unsigned, so that it wraps as the kernel's arithmetic does.
  const auto stride = [&](unsigned i) -> std::uint64_t {
    return shapeOf(instruction.getOperand(i)).stride;
  };
  const auto *constant =
      instruction.isBinaryOp() ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
  if (primitiveOf(&instruction) == Primitive::Object)
    return stride(0);
  switch (instruction.getOpcode()) {
  case Instruction::Or:
    if (!cast<PossiblyDisjointInst>(instruction).isDisjoint())
      return std::nullopt;
    [[fallthrough]];
  case Instruction::Add:
    return stride(0) + stride(1);
  case Instruction::Sub:
    return stride(0) - stride(1);
  case Instruction::Mul:
    return constant ? std::optional(stride(0) * constant->getSExtValue()) : std::nullopt;
  case Instruction::Shl:
    return constant ? std::optional(stride(0) << constant->getLimitedValue(63)) : std::nullopt;
  case Instruction::IntToPtr:
    return bitsOf(*instruction.getOperand(0)) == 64 ? std::optional(stride(0)) : std::nullopt;
  case Instruction::Trunc:
  case Instruction::PtrToInt:
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
    return stride(0);
  case Instruction::Select:
    return stride(0) == 0 && stride(1) == stride(2) ? std::optional(stride(1)) : std::nullopt;
  case Instruction::GetElementPtr: {
    std::uint64_t total = stride(0);
    for (auto index = gep_type_begin(instruction); index != gep_type_end(instruction); ++index) {
      const std::uint64_t step = shapeOf(index.getOperand()).stride;
      if (step != 0 && bitsOf(*index.getOperand()) != 64)
        return std::nullopt;
      if (step != 0)
        total += step * index.getSequentialElementStride(instruction.getDataLayout());
    }
    return total;
  }
  default:
    return std::nullopt;
  }
}

Shape Divergence::inferMonotonic(const Instruction &instruction) const {
  const std::int64_t stride = shapeOf(instruction.getOperand(0)).stride;
  const unsigned bits = bitsOf(*instruction.getOperand(0));
  const Value *other = isa<CastInst>(instruction) ? nullptr : instruction.getOperand(1);
  // Within this bound the operand wraps at most once across the lanes.
  if (bits < 8 || !isIntN(bits - Log2_32(width), stride) || (other && shapeOf(other).stride != 0))
    return varying;
  if (instruction.isShift()) {
    const auto *count = dyn_cast<ConstantInt>(other);
    if (!count || count->uge(bits))
      return varying;
    const bool whole = countr_zero<std::uint64_t>(stride) >= std::ptrdiff_t(count->getZExtValue());
    return {Shape::Guarded, whole ? stride >> count->getZExtValue() : 0};
  }
  const bool divides =
      is_contained({Instruction::UDiv, Instruction::SDiv}, instruction.getOpcode());
  return {Shape::Guarded, divides ? 0 : stride};
}

Shape Divergence::infer(const Instruction &instruction) const {
  if (const auto *phi = dyn_cast<PHINode>(&instruction))
    return inferPhi(*phi);
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction))
    return {Shape::Strided, isInternal(*variable) ? 0 : std::int64_t(bytesPerLane(*variable))};
  if (primitiveOf(&instruction) == Primitive::Lane)
    return {Shape::Strided, 1};
  if (is_contained({Primitive::Ballot, Primitive::Check}, primitiveOf(&instruction)))
    return {};
  if (primitiveOf(&instruction) == Primitive::Shuffle)
    return shapeOf(instruction.getOperand(2)).isUniform() ? Shape{} : varying;

  Shape::Kind kind = isPerLane(instruction) ? Shape::Varying : Shape::Strided;
  bool level = true;
  for (const Value *operand : instruction.operands()) {
    kind = std::max(kind, shapeOf(operand).kind);
    level &= shapeOf(operand).stride == 0;
  }
  if (kind == Shape::Strided && level)
    return {};
  if (kind == Shape::Varying || instruction.mayReadOrWriteMemory() ||
      !instruction.getType()->isIntOrPtrTy())
    return varying;
  if (level)
    return {kind, 0};
  if (const std::optional<std::int64_t> stride = linearStride(instruction))
    return {kind, SignExtend64(*stride, bitsOf(instruction))};
  return isMonotonic(instruction) ? inferMonotonic(instruction) : varying;
}

} // namespace emu
