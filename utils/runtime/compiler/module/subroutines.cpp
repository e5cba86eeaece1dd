#include "compiler/module/subroutines.h"

#include "compiler/emitter.h"

#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace emu {
namespace {

/// Zero stands for the kernel itself.
std::uint32_t subroutineNumber(unsigned index) { return index + 1; }

CallInst *addRegion(Kernel &kernel, SwitchInst &choice, Function &function, unsigned index) {
  LLVMContext &context = function.getContext();
  BasicBlock *region = BasicBlock::Create(context, "", kernel.body);
  Emitter emit(kernel, ReturnInst::Create(context, region));
  ConstantInt *number = emit.getInt32(subroutineNumber(index));
  choice.addCase(number, region);
  const Expr parameters = emit.primitive(
      Primitive::Enter, StructType::get(context, function.getFunctionType()->params()), {number});
  if (DISubprogram *source = function.getSubprogram())
    cast<Instruction>(*parameters)
        .setDebugLoc(DILocation::get(context, source->getLine(), 0, source));
  SmallVector<Value *> arguments;
  for (unsigned i = 0; i < function.arg_size(); ++i)
    arguments.push_back(emit.CreateExtractValue(parameters, i));
  CallInst *call = emit.CreateCall(&function, arguments);
  SmallVector<Value *, 1> result;
  if (!call->getType()->isVoidTy())
    result.push_back(call);
  emit.primitive(Primitive::Return, emit.getVoidTy(), result);
  return call;
}

} // namespace

void callSubroutine(Kernel &kernel, CallInst &call, unsigned index) {
  Emitter emit(kernel, &call);
  SmallVector<Value *> operands{emit.getInt32(subroutineNumber(index))};
  append_range(operands, call.args());
  replace(&call, emit.primitive(Primitive::Call, call.getType(), operands));
}

std::vector<CallInst *> addSubroutines(Kernel &kernel, ArrayRef<Function *> functions) {
  if (functions.empty())
    return {};
  // What comes before the choice runs once. The arguments are read there, and so are never spilled.
  BasicBlock &entry = kernel.body->getEntryBlock();
  BasicBlock *work = entry.splitBasicBlock(find_if(entry, [](const Instruction &instruction) {
    return instruction.isTerminator() || primitiveOf(&instruction) == Primitive::Call;
  }));
  Instruction *jump = entry.getTerminator();
  Emitter emit(kernel, jump);
  SwitchInst *choice =
      emit.CreateSwitch(emit.primitive(Primitive::Routine, emit.getInt32Ty()), work);
  jump->eraseFromParent();
  std::vector<CallInst *> calls;
  for (const auto [index, function] : enumerate(functions))
    calls.push_back(addRegion(kernel, *choice, *function, index));
  return calls;
}

} // namespace emu
