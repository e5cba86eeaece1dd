// Marks where uninitialised values begin, before the optimiser can make up a value for them.
#pragma once

#include "compiler/kernel.h"

namespace emu::uninitialised {

/// Stores an Undefined primitive in each variable where its life begins. Also marks comparisons.
void markSources(Kernel &kernel, llvm::Function &function);

/// Whether the program compares scalars here. The optimiser turns branches into arithmetic on such
/// outcomes, so one that reaches memory is reported as the branch would have been. A division of
/// floating-point scalars counts as one too, as an optimiser may do it on speculation.
bool isComparison(const llvm::Instruction &instruction);

bool isSource(const llvm::Value *value);
/// Gives the Undefined and MaskedLanes primitives their values.
void lowerSources(Kernel &kernel);

} // namespace emu::uninitialised
