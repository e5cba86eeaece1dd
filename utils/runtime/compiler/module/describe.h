// What a module offers to the host: kernels, variables and the imports that it still lacks.
#pragma once

#include "compiler/protocol.h"

#include <llvm/IR/Module.h>

namespace emu {

/// Also notes in the module where each global variable was placed, and what else it takes the
/// whole module to know.
ModuleDescription describe(llvm::Module &module);

std::vector<Parameter> parametersOf(const llvm::Function &kernel);
/// The type in which a stateful ESIMD accessor arrives. It holds a pointer.
bool isBufferSurface(const llvm::Type *type);
bool isEsimd(const llvm::Function &kernel);
bool invokesSimd(const llvm::Function &kernel);
std::uint32_t subGroupSizeOf(const llvm::Function &kernel);
/// The SLM that an ESIMD kernel declares with slm_init or slm_allocator.
std::uint32_t declaredSlmBytes(const llvm::Function &kernel);
/// Empty for a variable in local or private memory.
std::optional<std::uint64_t> offsetOf(const llvm::GlobalVariable &variable);

} // namespace emu
