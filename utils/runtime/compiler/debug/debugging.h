// The stages that make a kernel fit for a debugger, in the order in which they run. They do nothing
// unless the variant is debuggable.
//
// Debug information would not outlast the other stages. So Debug primitives carry it: they keep a
// line or a variable alive, and become DWARF at the very end.
#pragma once

#include "compiler/emitter.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace emu {

/// Marks the lines and variables of a function that is about to be inlined.
void markForDebugger(Kernel &kernel, llvm::Function &function);
/// Marks what every frame can see: the work-item's ids, and the program's variables.
void markKernelForDebugger(Kernel &kernel);
/// Makes each pause a call, which a debugger can step over. The engine switches stacks in it.
void pauseByCalling(Kernel &kernel);
/// Turns the marks into debug information.
void describeForDebugger(Kernel &kernel);
/// Adds the traps at which findings stop.
void addDebuggerStops(Kernel &kernel);

// What these stages share.

/// The location, with one more caller at its outer end. `rebuilt` keeps equal calls equal.
llvm::DILocation *asInlinedInto(llvm::DISubprogram &caller, const llvm::DILocation *location,
                                llvm::DenseMap<const llvm::MDNode *, llvm::MDNode *> &rebuilt);

/// The suffix of a Debug primitive.
namespace debug_mark {
inline constexpr llvm::StringLiteral line = "line";       ///< No operand.
inline constexpr llvm::StringLiteral address = "address"; ///< Null if the variable has no value.
inline constexpr llvm::StringLiteral value = "value";
} // namespace debug_mark

void markLines(Kernel &kernel, llvm::Function &function);
void emitVariableMark(Emitter &emit, llvm::StringRef form, llvm::Value *operand,
                      llvm::DIVariable *variable);

/// The metadata of a Debug primitive that holds its DIVariable.
inline constexpr llvm::StringLiteral debugVariableKind = "emu.variable";

} // namespace emu
