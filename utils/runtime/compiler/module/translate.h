// From SPIR-V to LLVM IR.
#pragma once

#include <llvm/IR/Module.h>

namespace emu {

/// Translates the modules that lie one after another in `spirv`, and links them. Throws the log.
std::unique_ptr<llvm::Module> translate(std::string_view spirv,
                                        llvm::ArrayRef<std::uint64_t> moduleSizes,
                                        llvm::LLVMContext &context);

} // namespace emu
