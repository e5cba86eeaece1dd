// The compiler's half of a check of kernels. engines/cpu/monitor.h has the other.
#pragma once

#include "compiler/marks.h"

namespace emu {

class LaneEmitter;

/// Its steps, in the order in which they run. Each may be null.
struct CheckPass {
  CheckId id;
  /// Sees each of the kernel's functions as the user's compiler left it.
  void (*beforeInlining)(Kernel &, llvm::Function &) = nullptr;
  /// Sees the kernel just after inlining, with its built-ins still as calls.
  void (*prepare)(Kernel &) = nullptr;
  /// Adds to the code of one work-item. Nothing that it does to memory has been optimised yet.
  void (*instrument)(Kernel &, const Marks &) = nullptr;

  // These are for the Check primitives that it made with emitCheck().

  /// Whether the optimiser has made the call needless.
  bool (*isProven)(const Kernel &, const llvm::CallInst &) = nullptr;
  /// Does for the lanes in `mask` what the call does for one work-item. All get the same result.
  llvm::Value *(*widen)(LaneEmitter &, llvm::CallInst &, llvm::Value *mask) = nullptr;
  /// Turns the call into plain code, once the optimiser has finished.
  llvm::Value *(*lower)(Emitter &, llvm::CallInst &) = nullptr;
};

/// Every check, by its id. kernel_checks/passes.cpp lists them.
llvm::ArrayRef<const CheckPass *> checkPasses();
/// The check that made a Check primitive.
const CheckPass &passOf(const llvm::CallInst &check);

/// A test that the check widens and lowers itself. `action` tells its own kinds apart.
llvm::CallInst *emitCheck(Emitter &emit, CheckId id, llvm::Type *result,
                          llvm::ArrayRef<llvm::Value *> operands, char action = 'a');
char actionOf(const llvm::CallInst &check);

/// Calls one of the runtime half's hooks, with the Group first. In a widened thread it is called
/// for each active lane, or just once if all have the same operands.
Expr callHook(Emitter &emit, llvm::StringRef name, llvm::Type *result,
              llvm::ArrayRef<llvm::Value *> operands);
/// The same for a hook without effects, whose calls may be merged, moved and made on speculation.
Expr askHook(Emitter &emit, llvm::StringRef name, llvm::Type *result,
             llvm::ArrayRef<llvm::Value *> operands);
/// The same for lower(), with a hook that returns false to end the launch.
void failUnless(Emitter &emit, llvm::StringRef name, llvm::ArrayRef<llvm::Value *> operands);

/// The pointer that GroupMonitor::state() gave.
Expr checkState(Emitter &emit, CheckId id);

} // namespace emu
