// What debug information says of places and variables, for findings.
#pragma once

#include "compiler/kernel.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace emu {

/// Whether the location itself, and not a caller, is in code that the user did not write.
bool isLibraryCode(const llvm::DILocation &location);

/// The location and the calls that it was inlined into.
SourceFrames framesOf(const llvm::DILocation *location);
/// "file:line" of the innermost frame outside the libraries' headers, or else of the innermost.
std::string sourceLineOf(const SourceFrames &frames);

/// Names the user's private variables in the IR, where the names outlast inlining and splitting.
void nameVariables(llvm::Function &function);
/// Gives a value the source name of another.
void copySourceName(const llvm::Value &from, llvm::Value &to);
/// Of a private or a global variable. Empty if it is not known.
std::string sourceNameOf(const llvm::Value &variable);

/// DPC++ names a kernel's parameter with this and the name of what it carries.
inline constexpr llvm::StringLiteral capturePrefix = "_arg_";

/// The pointers and accessors among a kernel's parameters, and inside them.
std::vector<CapturedPointer> capturedPointersOf(const llvm::Function &kernel);

} // namespace emu
