#include "compiler/faults/inject.h"

#include "compiler/faults/fault.h"
#include "compiler/lowering/lowering.h"

using namespace llvm;

namespace emu {
namespace {

void plantFrom(Faults (*faults)(), Kernel &kernel) {
  if (kernel.variant.fault.empty())
    return;
  if (const Fault fault = faults().lookup(kernel.variant.fault))
    for (Instruction *instruction : allOf(*kernel.body))
      if (Emitter emit(kernel, instruction); !isInternal(*instruction))
        fault(emit, *instruction);
}

} // namespace

Fault onBuiltin(StringRef name, Lowering plant) {
  return [name, plant = std::move(plant)](Emitter &emit, Instruction &instruction) {
    auto *original = dyn_cast<CallInst>(&instruction);
    if (!original || builtinName(original->getCalledOperand()->getName()) != name)
      return;
    Call call(emit.kernel, *original);
    if (Value *result = plant(call))
      replace(original, result);
  };
}

Expr again(Call &call, StringRef name) {
  auto *copy = cast<CallInst>(call.Insert(call.instruction.clone()));
  if (!name.empty())
    // A lowering ignores what follows "_R", and each type needs a declaration of its own.
    copy->setCalledFunction(call.kernel.module.getOrInsertFunction(
        ("__spirv_" + name + "_R" + Twine(hash_value(call.symbol))).str(),
        copy->getFunctionType()));
  return call(copy);
}

Fault mistake(StringRef name, StringRef other) {
  return onBuiltin(name, [other](Call &call) -> Value * { return again(call, other); });
}

void injectSourceFault(Kernel &kernel) {
  plantFrom(laneFaults, kernel);
  plantFrom(arithmeticFaults, kernel);
}

void injectFault(Kernel &kernel) { plantFrom(loweredFaults, kernel); }

} // namespace emu
