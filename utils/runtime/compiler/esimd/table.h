// The ESIMD intrinsics: how each is lowered, and the page that lists them.
#pragma once

#include "compiler/lowering/call.h"

namespace emu {

/// For any symbol that begins with "llvm.". Null if it needs no lowering, or has none.
const Lowering *findEsimdLowering(llvm::StringRef symbol);

/// Runs before the calls of an ESIMD kernel are lowered.
void prepareEsimd(Kernel &kernel);
/// Runs after that, and turns the kernel's offsets into SLM into addresses.
void rebaseSlm(Kernel &kernel);

/// As Markdown.
std::string esimdIntrinsicsPage();

} // namespace emu
