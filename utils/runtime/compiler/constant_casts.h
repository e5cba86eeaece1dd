#pragma once

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ReplaceConstant.h>

#include <vector>

namespace emu {

/// Makes an instruction of each cast between address spaces that hides in a constant. They are
/// found from their users, since LLVM keeps no list of the uses of a null pointer.
inline void expandConstantCasts(llvm::Function &function) {
  std::vector<llvm::Constant *> casts;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    for (llvm::Value *operand : instruction.operands())
      for (auto *part = llvm::dyn_cast<llvm::ConstantExpr>(operand); part;
           part = llvm::dyn_cast<llvm::ConstantExpr>(part->getOperand(0)))
        if (llvm::isa<llvm::AddrSpaceCastOperator>(part))
          casts.push_back(part);
  llvm::convertUsersOfConstantsToInstructions(casts, &function, /*RemoveDeadConstants=*/false,
                                              /*IncludeSelf=*/true);
}

} // namespace emu
