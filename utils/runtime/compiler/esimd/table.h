// The ESIMD intrinsics. An ESIMD thread is one work-item, and its registers are IR vectors.
#pragma once

#include "compiler/lowering/call.h"

namespace emu {

/// Null for an intrinsic that is LLVM's own, or that is not supported.
const Lowering *findEsimdLowering(llvm::StringRef symbol);

/// Before a function is inlined: if it is written for one lane, makes it run each in turn.
void loopOverLanes(llvm::Function &function);
/// Before the calls are lowered: reserves SLM, and what barriers, dpasw and indexed registers need.
void prepareEsimd(Kernel &kernel);
/// After they are: makes addresses of local pointers, which ESIMD treats as offsets.
void rebaseSlm(Kernel &kernel);

/// The tables of docs/esimd.md.
std::string esimdIntrinsicsPage();

} // namespace emu
