// invoke_simd: a sub-group calls an ESIMD function once, with a vector of each argument.
#pragma once

#include "compiler/kernel.h"

namespace emu {

bool isInvokeSimd(llvm::StringRef symbol);

/// The number of lanes that the function takes or gives, if it is one that invoke_simd calls. It is
/// zero if all its values are uniform.
std::optional<std::uint32_t> invokedLanes(const llvm::Function &function);

/// Before a function is inlined: has the first work-item of the sub-group make each such call.
void expandInvokeSimd(Kernel &kernel, llvm::Function &function);

} // namespace emu
