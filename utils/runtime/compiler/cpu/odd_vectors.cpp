// LLVM passes a vector whose length is no power of two from one basic block to the next as single
// elements. ESIMD kernels have long ones, and every check ends a block.
#include "compiler/cpu/stages.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace emu {
namespace {

/// Cuts the vector short, or pads it with poison.
Value *withLength(Value *vector, unsigned length, Instruction *before) {
  const unsigned kept = std::min(length, elementCount(vector->getType()));
  return IRBuilder<>(before).CreateShuffleVector(vector,
                                                 createSequentialMask(0, kept, length - kept));
}

} // namespace

void padOddVectors(Kernel &kernel) {
  MapVector<Instruction *, Value *> padded;
  for (Instruction *value : allOf(*kernel.body)) {
    const unsigned length = elementCount(value->getType()), full = PowerOf2Ceil(length);
    if (length == full)
      continue;
    if (isa<PHINode>(value))
      padded[value] = IRBuilder<>(value).CreatePHI(
          FixedVectorType::get(value->getType()->getScalarType(), full), value->getNumOperands());
    else if (value->isUsedOutsideOfBlock(value->getParent()) ||
             any_of(value->users(), IsaPred<PHINode>))
      padded[value] = withLength(value, full, value->getNextNode());
  }

  for (const auto &[value, twin] : padded)
    for (Use &use : make_early_inc_range(value->uses()))
      if (auto *user = cast<Instruction>(use.getUser());
          !isa<PHINode>(user) && (isa<PHINode>(value) || user->getParent() != value->getParent()))
        use = withLength(twin, elementCount(value->getType()), user);

  std::vector<PHINode *> phis;
  for (const auto &[value, twin] : padded)
    if (auto *phi = dyn_cast<PHINode>(value)) {
      for (const auto &[incoming, block] : zip(phi->incoming_values(), phi->blocks()))
        cast<PHINode>(twin)->addIncoming(
            isa<Instruction>(incoming)
                ? padded.lookup(cast<Instruction>(incoming))
                : withLength(incoming, elementCount(twin->getType()), block->getTerminator()),
            block);
      phis.push_back(phi);
    }
  for (PHINode *phi : phis)
    replace(phi, PoisonValue::get(phi->getType()));
}

} // namespace emu
