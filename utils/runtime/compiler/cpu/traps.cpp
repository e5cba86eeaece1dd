// On a GPU, neither a division by zero nor a misaligned vector ends the program.
#include "compiler/cpu/stages.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {
namespace {

void guardDivision(Kernel &kernel, Instruction &division) {
  Emitter emit(kernel, &division);
  const Expr divisor = emit(emit.CreateFreeze(division.getOperand(1)));
  Expr traps = divisor.is(0);
  if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
    const Expr dividend = emit(emit.CreateFreeze(division.getOperand(0)));
    Value *lowest = ConstantInt::get(dividend.type(), APInt::getSignedMinValue(dividend.bits()));
    traps = traps | (divisor.is(-1) & dividend.is(lowest));
    division.setOperand(0, dividend);
  }
  division.setOperand(1, traps.choose(divisor.like(1), divisor));
}

} // namespace

void removeTraps(Kernel &kernel) {
  for (Instruction *instruction : allOf(*kernel.body)) {
    if (instruction->isIntDivRem() && !isSafeToSpeculativelyExecute(instruction)) {
      guardDivision(kernel, *instruction);
    } else if (isa<UnreachableInst>(instruction)) {
      Emitter(kernel, instruction).CreateRetVoid();
      instruction->eraseFromParent();
    } else if (auto *load = dyn_cast<LoadInst>(instruction); load && !load->isAtomic()) {
      load->setAlignment(std::min(load->getAlign(), Align(8)));
    } else if (auto *store = dyn_cast<StoreInst>(instruction); store && !store->isAtomic()) {
      store->setAlignment(std::min(store->getAlign(), Align(8)));
    } else if (auto *block = dyn_cast<MemIntrinsic>(instruction)) {
      block->setDestAlignment(Align());
      if (auto *transfer = dyn_cast<MemTransferInst>(block))
        transfer->setSourceAlignment(Align());
    }
  }
}

} // namespace emu
