// What the files of faults share.
#pragma once

#include "compiler/lowering/call.h"

namespace emu {

/// Is shown each of the program's instructions, with an emitter that stands before it.
using Fault = std::function<void(Emitter &, llvm::Instruction &)>;
using Faults = llvm::StringMap<Fault>;

Faults loweredFaults();
Faults laneFaults();
Faults arithmeticFaults();

/// `plant` is shown each call of the builtin. What it returns, unless null, replaces the call.
Fault onBuiltin(llvm::StringRef name, Lowering plant);
/// The same call again, of the same builtin or of the one with this name.
Expr again(Call &call, llvm::StringRef name = {});
/// Calls one builtin in the place of another.
Fault mistake(llvm::StringRef name, llvm::StringRef other);

} // namespace emu
