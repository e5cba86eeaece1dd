#include "compiler/lowering/lowering.h"

#include "compiler/esimd/invoke_simd.h"
#include "compiler/esimd/table.h"
#include "compiler/lowering/arithmetic.h"
#include "compiler/lowering/call.h"
#include "compiler/lowering/contraction.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {
namespace {

const Builtins &builtins() {
  static const Builtins table = [] {
    Builtins all;
    for (const auto add :
         {addAtomics, addConversions, addGeometry, addGroupFunctions, addImageFunctions,
          addIntegerFunctions, addMath, addMemoryFunctions, addPartialGroupFunctions, addRelations,
          addReporting, addWorkItemQueries})
      add(all);
    return all;
  }();
  return table;
}

const Lowering *findLowering(StringRef symbol) {
  if (symbol.starts_with("llvm."))
    return findEsimdLowering(symbol);
  const auto found = builtins().find(builtinName(symbol));
  return found == builtins().end() ? nullptr : &found->second;
}

[[noreturn]] void refuse(StringRef symbol) {
  if (symbol.starts_with("llvm."))
    throw Unsupported("the intrinsic " + symbol);
  StringRef name = builtinName(symbol);
  if (!isBuiltin(symbol))
    throw Unsupported("the function " + demangle(symbol) + ", which no module defines");
  if (name.consume_front("ocl_"))
    throw Unsupported("the OpenCL.std instruction " + name);
  throw Unsupported(name.starts_with("BuiltIn") ? "the SPIR-V variable " + name
                                                : "the SPIR-V instruction Op" + name);
}

void lowerCall(Kernel &kernel, CallInst &instruction) {
  Call call(kernel, instruction);
  if (const Lowering *lowering = findLowering(call.symbol)) {
    Value *result = (*lowering)(call);
    if (!instruction.use_empty() && (!result || result->getType() != call.type()))
      throw Unsupported(demangle(call.symbol) + " with types that it does not have here");
    replace(&instruction, result);
  } else if (instruction.getIntrinsicID() == Intrinsic::not_intrinsic &&
             !primitiveOf(&instruction)) {
    refuse(call.symbol);
  }
}

/// What no back end can take as it is.
void lowerInstruction(Kernel &kernel, Instruction &instruction) {
  Emitter emit(kernel, &instruction);
  if (instruction.getOpcode() == Instruction::FRem) {
    replace(&instruction, mathFunction("fmod", {emit(instruction.getOperand(0)),
                                                emit(instruction.getOperand(1))}));
  } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
    const auto *opaque = dyn_cast<TargetExtType>(store->getValueOperand()->getType());
    if (opaque && opaque->getName() != "spirv.Event")
      throw Unsupported("a value of type " + opaque->getName() + " in memory");
    // The event of a copy carries nothing.
    if (opaque)
      store->eraseFromParent();
  }
}

} // namespace

Expr Call::operator[](unsigned index) {
  if (index >= size())
    throw Unsupported(demangle(symbol) + " with too few operands");
  return (*this)(instruction.getArgOperand(index));
}

std::int64_t Call::signedConstant(unsigned index) {
  Value *operand = (*this)[index];
  const auto *constant = dyn_cast<Constant>(operand);
  if (constant && constant->getType()->isVectorTy())
    constant = constant->getSplatValue();
  if (const auto *number = dyn_cast_or_null<ConstantInt>(constant))
    return number->getSExtValue();
  throw Unsupported(demangle(symbol) + " with a variable as operand " + Twine(index));
}

std::uint64_t Call::constant(unsigned index) {
  return signedConstant(index) & maskTrailingOnes<std::uint64_t>((*this)[index].bits());
}

Lowering asIntrinsic(Intrinsic::ID id) {
  return [id](Call &call) -> Value * {
    return call.size() == 1   ? call[0].apply(id)
           : call.size() == 2 ? call[0].apply(id, call[1])
                              : call[0].apply(id, call[1], call[2]);
  };
}

Lowering ofSubGroup(Lowering lowering) {
  return [lowering](Call &call) {
    return call.groupFunction(Scope::SubGroup, [&] { return lowering(call); });
  };
}

Value *ignore(Call &call) {
  return call.type()->isVoidTy() ? nullptr : Constant::getNullValue(call.type());
}

StringRef builtinName(StringRef symbol) {
  std::size_t length = 0;
  if (symbol.consume_front("_Z") && !symbol.consumeInteger(10, length))
    symbol = symbol.take_front(length);
  symbol.consume_front("__spirv_");
  return symbol.split("_R").first;
}

bool isBuiltin(StringRef symbol) {
  return symbol.starts_with("llvm.") || symbol.contains("__spirv_") || isInvokeSimd(symbol) ||
         findLowering(symbol);
}

bool overridesDefinition(StringRef symbol) { return symbol == "__devicelib_assert_fail"; }

void lowerBuiltins(Kernel &kernel) {
  if (kernel.hasEsimd)
    prepareEsimd(kernel);
  fuseProducts(kernel);
  for (CallInst *call : allOf<CallInst>(*kernel.body))
    lowerCall(kernel, *call);
  for (Instruction *instruction : allOf(*kernel.body))
    lowerInstruction(kernel, *instruction);
  if (kernel.hasEsimd)
    rebaseSlm(kernel);
}

} // namespace emu
