#include "compiler/cpu/stages.h"
#include "compiler/roots.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace emu {

void markLocalAtomics(Kernel &kernel) {
  const auto isLocal = [](const Value *pointer) {
    return pointer && pointer->getType()->getPointerAddressSpace() == LocalSpace;
  };
  const auto mark = [&](auto *atomic) {
    if (Value *pointer = atomic->getPointerOperand(); isLocal(pointer) || isLocal(rootOf(pointer)))
      atomic->setSyncScopeID(SyncScope::SingleThread);
  };
  for_each(allOf<AtomicRMWInst>(*kernel.body), mark);
  for_each(allOf<AtomicCmpXchgInst>(*kernel.body), mark);
}

void lowerLocalAtomics(Kernel &kernel) {
  for (Instruction *instruction : allOf(*kernel.body)) {
    if (getAtomicSyncScopeID(instruction) != SyncScope::SingleThread)
      continue;
    if (auto *update = dyn_cast<AtomicRMWInst>(instruction))
      lowerAtomicRMWInst(update);
    else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(instruction))
      lowerAtomicCmpXchgInst(exchange);
  }
}

} // namespace emu
