// One call of a builtin, and the tables that say what replaces it.
#pragma once

#include "compiler/emitter.h"

#include <llvm/ADT/StringMap.h>

#include <functional>

namespace emu {

class Call : public Emitter {
public:
  Call(Kernel &kernel, llvm::CallInst &instruction)
      : Emitter(kernel, &instruction), instruction(instruction),
        symbol(instruction.getCalledOperand()->getName()) {}

  /// Throws Unsupported if the call has too few operands.
  Expr operator[](unsigned index);
  /// An operand that has to be a constant, or a vector of one repeated constant.
  std::uint64_t constant(unsigned index);
  std::int64_t signedConstant(unsigned index);
  unsigned size() const { return instruction.arg_size(); }
  llvm::Type *type() const { return instruction.getType(); }

  llvm::CallInst &instruction;
  const llvm::StringRef symbol;
};

/// Returns the call's result; null if it has none.
using Lowering = std::function<llvm::Value *(Call &)>;
/// By the SPIR-V instruction's name without "Op"; those of OpenCL.std begin with "ocl_".
using Builtins = llvm::StringMap<Lowering>;

/// The intrinsic, applied to all the call's operands.
Lowering asIntrinsic(llvm::Intrinsic::ID id);
/// The lowering of a function that a sub-group, or part of one, calls together.
Lowering ofSubGroup(Lowering lowering);
/// For hints.
llvm::Value *ignore(Call &call);

void addAtomics(Builtins &builtins);
void addConversions(Builtins &builtins);
void addGeometry(Builtins &builtins);
void addGroupFunctions(Builtins &builtins);
void addImageFunctions(Builtins &builtins);
void addIntegerFunctions(Builtins &builtins);
void addMath(Builtins &builtins);
void addMemoryFunctions(Builtins &builtins);
void addPartialGroupFunctions(Builtins &builtins);
void addRelations(Builtins &builtins);
void addReporting(Builtins &builtins);
void addWorkItemQueries(Builtins &builtins);

} // namespace emu
