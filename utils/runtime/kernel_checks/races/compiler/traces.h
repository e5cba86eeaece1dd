// The Check primitives of the race detector, which extend runs and count steps.
#pragma once

#include "compiler/cpu/check_pass.h"
#include "kernel_checks/races/races.h"

namespace emu::races {

inline std::vector<std::uint64_t> &factsOf(Kernel &kernel) {
  return kernel.code.checkFacts[static_cast<std::size_t>(CheckId::Races)];
}

/// Notes an access of constant size. Returns where a write has to leave a copy of its value.
Expr emitTrace(Emitter &emit, std::uint32_t site, llvm::Value *address, llvm::Value *actor);
/// Orders what the thread has done before what its sub-group does from now on.
void emitStep(Emitter &emit);
void emitBarrierFences(Emitter &emit, llvm::Value *fences);

llvm::Value *widenTrace(LaneEmitter &emit, llvm::CallInst &check, llvm::Value *mask);
llvm::Value *lowerTrace(Emitter &emit, llvm::CallInst &check);

} // namespace emu::races
