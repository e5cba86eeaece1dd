// What table.cpp is made of. Operands are in the order that intel/vc-intrinsics documents.
#pragma once

#include "compiler/lowering/call.h"

namespace emu::esimd {

/// `llvm.genx.svm.atomic.add.v8i32.v8i1` gives `svm.atomic.add`.
llvm::StringRef intrinsicName(llvm::StringRef symbol);
/// The calls of the intrinsics whose names begin with `prefix`.
std::vector<llvm::CallInst *> callsNamed(llvm::Function &function, llvm::StringRef prefix);

// regions.cpp
llvm::Value *readRegion(Call &call);
llvm::Value *writeRegion(Call &call);
llvm::Value *readVariable(Call &call);
llvm::Value *writeVariable(Call &call);
llvm::Value *anyLane(Call &call);
llvm::Value *allLanes(Call &call);

// homes.cpp
void giveHomes(Kernel &kernel);

// gather_scatter.cpp
llvm::Value *maskedGather(Call &call);
llvm::Value *maskedScatter(Call &call);
llvm::Value *svmGather(Call &call);
llvm::Value *svmScatter(Call &call);
llvm::Value *svmGatherChannels(Call &call);
llvm::Value *svmScatterChannels(Call &call);
llvm::Value *surfaceGather(Call &call);
llvm::Value *surfaceScatter(Call &call);
llvm::Value *surfaceGatherChannels(Call &call);
llvm::Value *surfaceScatterChannels(Call &call);
llvm::Value *lscLoad(Call &call);
llvm::Value *lscStore(Call &call);

// atomics.cpp
llvm::Value *svmAtomic(Call &call);
llvm::Value *dwordAtomic(Call &call);
llvm::Value *lscAtomic(Call &call);

// blocks.cpp
llvm::Value *owordLoad(Call &call);
llvm::Value *owordStore(Call &call);
llvm::Value *load2d(Call &call);
llvm::Value *store2d(Call &call);
llvm::Value *mediaLoad(Call &call);
llvm::Value *mediaStore(Call &call);
/// Of the plain loads and stores that other blocks arrive as, to what users have to provide.
void relaxAlignments(Kernel &kernel);

// surfaces.cpp
llvm::Value *surfaceAddress(Call &call);
void reserveSlm(Kernel &kernel);

// barriers.cpp
llvm::Value *fence(Call &call);
llvm::Value *lscFence(Call &call);
llvm::Value *barrier(Call &call);
llvm::Value *splitBarrier(Call &call);
llvm::Value *namedBarrier(Call &call);
llvm::Value *namedBarrierArrive(Call &call);
void prepareBarriers(Kernel &kernel);

// reals.cpp
Lowering fromLibrary(llvm::StringRef function);
llvm::Value *divide(Call &call);
llvm::Value *reciprocal(Call &call);
llvm::Value *reciprocalRoot(Call &call);
llvm::Value *fraction(Call &call);
llvm::Value *dotProduct4(Call &call);
llvm::Value *clampToUnit(Call &call);
llvm::Value *realToInteger(Call &call);
llvm::Value *convertBfloat16(Call &call);
llvm::Value *convertTf32(Call &call);
llvm::Value *roundStochastically(Call &call);

// integers.cpp
llvm::Value *truncateSaturating(Call &call);
llvm::Value *shiftLeft(Call &call);
llvm::Value *rotate(Call &call);
llvm::Value *productHigh(Call &call);
llvm::Value *dotProductOfBytes(Call &call);
llvm::Value *countBits(Call &call);
llvm::Value *firstBitLow(Call &call);
llvm::Value *firstBitHigh(Call &call);
llvm::Value *insertField(Call &call);
llvm::Value *extractField(Call &call);
llvm::Value *booleanFunction(Call &call);

// dpas.cpp
llvm::Value *dpas(Call &call);
llvm::Value *dpasWithInfo(Call &call);

} // namespace emu::esimd
