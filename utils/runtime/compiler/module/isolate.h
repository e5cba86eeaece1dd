// Makes one kernel of a module into a single function that stands alone.
#pragma once

#include "compiler/kernel.h"

namespace emu {

/// Sets `kernel.body`: the named kernel, with all that it calls, and its arguments read from the
/// argument block. Removes all other functions.
void isolate(Kernel &kernel, llvm::StringRef name);

/// Replaces each global variable with its place in local, private or the program's memory.
void bindVariables(Kernel &kernel);

} // namespace emu
