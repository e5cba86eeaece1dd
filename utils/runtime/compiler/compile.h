// The stages that turn one kernel of a module into code.
#pragma once

#include "compiler/protocol.h"

#include <llvm/IR/LLVMContext.h>

namespace emu {

/// An encoded KernelCode, followed by the image or the PTX. The context keeps the module.
std::string compileKernel(std::string_view bitcode, const Request &request,
                          llvm::LLVMContext &context);

} // namespace emu
