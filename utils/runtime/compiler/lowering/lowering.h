// Replaces SPIR-V builtins and ESIMD intrinsics with plain IR and primitives, for either engine.
#pragma once

#include "compiler/kernel.h"

namespace emu {

/// Throws Unsupported for a call that has no lowering.
void lowerBuiltins(Kernel &kernel);

/// The key in the table: `_Z29__spirv_ConvertFToS_Rint4_rteDv4_f` gives `ConvertFToS`.
llvm::StringRef builtinName(llvm::StringRef symbol);
/// Whether the device, and not another module, is the one to supply this symbol.
bool isBuiltin(llvm::StringRef symbol);
/// Whether the builtin is used even where the module brings a fallback of its own.
bool overridesDefinition(llvm::StringRef symbol);

} // namespace emu
