// The stages of the CPU back end, in the order in which they run.
#pragma once

#include "compiler/marks.h"

namespace emu {

/// The first step of each check that is on, for each function that is about to be inlined.
void showToChecks(Kernel &kernel, llvm::Function &function);
/// Their second, before the kernel is simplified or lowered.
void prepareChecks(Kernel &kernel);
/// Lets other threads run wherever this one may wait for them, and notes what shows progress.
void insertPauses(Kernel &kernel);
void insertChecks(Kernel &kernel, const Marks &marks);
/// Lets a seed switch threads between accesses.
void insertYields(Kernel &kernel, const Marks &marks);
/// Makes the kernel behave as on a GPU where the CPU would trap.
void removeTraps(Kernel &kernel);
/// Drops the Checks that optimisation has made constant.
void dropProvenChecks(Kernel &kernel);

/// Whether a sub-group can run as one vector.
bool canWiden(Kernel &kernel);
/// Expresses ids, barriers and shuffles in terms of threads of `code.width` work-items.
void mapToThreads(Kernel &kernel);
/// The variables that it makes are marked internal, and serve all lanes at once.
void interleavePrivateArrays(Kernel &kernel);
/// Replaces the body by one that does the work of `code.width` work-items.
void widen(Kernel &kernel);

/// One host thread runs a whole work-group, so atomics on local memory need no lock. They are
/// marked while their pointers can be traced, and lowered once the lanes take turns.
void markLocalAtomics(Kernel &kernel);
void lowerLocalAtomics(Kernel &kernel);

/// Replaces the body by a KernelEntry.
void buildEntry(Kernel &kernel);
/// Clears deviceTag at each access.
void untagAccesses(Kernel &kernel);
void lowerMathCalls(Kernel &kernel);
void lowerPrimitives(Kernel &kernel);
/// Divides vectors of integers as reals, and computes on halves as floats.
void lowerSlowVectors(Kernel &kernel);
/// Keeps vectors of any length in vector registers. The optimiser would undo it.
void padOddVectors(Kernel &kernel);

/// Turns an ELF object into bytes that run wherever they are mapped.
std::string makeImage(Kernel &kernel, llvm::StringRef object);

} // namespace emu
