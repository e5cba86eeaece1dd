// LLVM's optimiser and code generator, set up for one variant.
#pragma once

#include "compiler/protocol.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Target/TargetMachine.h>

namespace emu {

class Backend {
public:
  explicit Backend(const Variant &variant);

  /// Gives the module this target's triple and data layout.
  void adopt(llvm::Module &module) const;
  /// Runs a pipeline in the syntax of `opt -passes`.
  void run(llvm::Module &module, llvm::StringRef pipeline) const;
  /// Splits each operation on a vector into one for each element.
  void scalarise(llvm::Function &function) const;
  /// An ELF object, or PTX.
  std::string emit(llvm::Module &module) const;

private:
  void runPasses(
      llvm::Module &module,
      llvm::function_ref<void(llvm::PassBuilder &, llvm::ModulePassManager &)> addPasses) const;

  llvm::TargetMachine *machine;
};

/// Throws if the module is not valid IR.
void verify(const llvm::Module &module, llvm::StringRef stage);

} // namespace emu
