// How values and control flow differ between the lanes of a widened thread.
#pragma once

#include "compiler/kernel.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>

namespace emu {

struct Shape {
  enum Kind : std::uint8_t {
    Strided, ///< Lane i holds lane 0's value plus i strides.
    Guarded, ///< The same, if a cheap test at run time says so.
    Varying,
  };
  Kind kind = Strided;
  std::int64_t stride = 0;

  bool isUniform() const { return kind == Strided && stride == 0; }
  bool operator==(const Shape &) const = default;
};

/// Whether the result rises or falls with the first operand, apart from wrapping: it is then
/// strided if the first and last lanes are as far apart as that would have them.
bool isMonotonic(const llvm::Instruction &instruction);

/// The room that each lane's copy of a private variable takes.
std::uint64_t bytesPerLane(const llvm::AllocaInst &variable);

/// The function must be reducible, with loops in LCSSA and simplified form, and no switch.
class Divergence {
public:
  Divergence(llvm::Function &function, unsigned width);

  Shape shapeOf(const llvm::Value *value) const { return shapes.lookup(value); }

  /// The blocks form a tree in which each comes after all that can jump to it. It is the dominator
  /// tree, except that what follows a loop hangs on the loop's preheader.
  llvm::ArrayRef<llvm::BasicBlock *> childrenOf(const llvm::BasicBlock *block) const;
  /// False if a block runs with just the lanes of its parent, or not at all.
  bool hasOwnMask(const llvm::BasicBlock *block) const { return ownMask.contains(block); }
  /// Whether lanes may come to the block by different edges, or at different times.
  bool isJoin(const llvm::BasicBlock *block) const { return joins.contains(block); }
  /// Where the lanes that part at the end of a block are together again, or null.
  llvm::BasicBlock *reunionOf(const llvm::BasicBlock *block) const { return forks.lookup(block); }
  bool isHeader(const llvm::BasicBlock *block) const { return loops.isLoopHeader(block); }

private:
  Shape infer(const llvm::Instruction &instruction) const;
  Shape inferPhi(const llvm::PHINode &phi) const;
  std::optional<std::int64_t> linearStride(const llvm::Instruction &instruction) const;
  Shape inferMonotonic(const llvm::Instruction &instruction) const;
  void noteFork(llvm::BasicBlock *fork);

  const unsigned width;
  llvm::DominatorTree dominators;
  llvm::PostDominatorTree postDominators;
  llvm::LoopInfo loops;
  llvm::DenseMap<const llvm::Value *, Shape> shapes;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::BasicBlock *> parents, forks;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::SmallVector<llvm::BasicBlock *, 2>> children;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> ownMask, joins;
};

} // namespace emu
