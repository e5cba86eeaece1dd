// What the runtime does differently for a debugger.
#pragma once

#include "core/finding.h"

namespace emu {

/// Whether kernels are compiled and run so that a debugger can follow them. It never changes.
bool debugsKernels();

/// A Program whose kernels a debugger can see.
class DebuggableProgram {
public:
  virtual ~DebuggableProgram() = default;
  /// Called when the kernel is submitted. Until then, a breakpoint on a line that has no code on
  /// the host rests on the next line that has, which the host is about to reach.
  virtual void showToDebugger(std::size_t kernel, const std::string &fault, bool seeded) = 0;
};

/// Stops in the debugger, if there is one, as near to the faulting line as the finding allows.
void stopInDebugger(const Finding &finding);

} // namespace emu
