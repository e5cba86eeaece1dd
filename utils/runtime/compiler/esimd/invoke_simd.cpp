// DPC++ passes a helper function and the work-item's own arguments. The helper has a vector for
// each of them that is not uniform. Arguments and results cross the sub-group in local memory.
#include "compiler/esimd/invoke_simd.h"

#include "compiler/emitter.h"

using namespace llvm;

namespace emu {
namespace {

class Invocation {
public:
  Invocation(Kernel &kernel, CallInst &call)
      : emit(kernel, &call), call(call), operands(call.args()) {
    const auto found = find_if(operands, IsaPred<Function>);
    if (found == operands.end() || !kernel.hasEsimd)
      throw Unsupported("invoke_simd behind a function pointer");
    helper = cast<Function>(*found);
    operands.erase(found);
    // It is passed by reference, and DPC++ does not say of what type it is.
    if (call.getCalledFunction()->getName().contains("St5tuple"))
      throw Unsupported("invoke_simd with a std::tuple");
    if (operands.size() != helper->arg_size())
      refuseTypes();
  }

  void expand() {
    std::vector<Value *> rows;
    const Expr arguments = rowOfSubGroup("arguments", argumentBytes());
    std::uint64_t offset = 0;
    for (const auto [operand, parameter] : zip(operands, helper->args())) {
      Value *&row = rows.emplace_back(nullptr);
      if (operand->getType() == parameter.getType())
        continue;
      row = emit.offsetPointer(arguments, emit.int64(offset));
      storeLane(operand, parameter.getType(), row);
      offset += bytesOf(parameter.getType());
    }
    Type *returned =
        call.hasStructRetAttr() ? call.getParamStructRetType(0) : helper->getReturnType();
    const Expr result = rowOfSubGroup("result", returned->isVoidTy() ? 0 : bytesOf(returned));

    emit.subGroupBarrier();
    emit.onlyIf(emit.subGroupLocalId().is(0), [&] {
      for (const auto [operand, parameter, row] : zip(operands, helper->args(), rows))
        if (row)
          operand = emit.loadInternal(parameter.getType(), row);
      CallInst *value = emit.CreateCall(helper, operands);
      if (call.hasStructRetAttr())
        copy(result, operands.front(), returned);
      else if (!returned->isVoidTy())
        emit.storeInternal(value, result);
    });
    emit.subGroupBarrier();

    if (call.hasStructRetAttr())
      copy(call.getArgOperand(0), result, returned);
    replace(&call, call.getType()->isVoidTy() ? nullptr : loadResult(returned, result));
  }

private:
  [[noreturn]] static void refuseTypes() {
    throw Unsupported("invoke_simd with values that are neither numbers nor uniform");
  }

  std::uint64_t bytesOf(Type *type) const {
    return alignTo(emit.kernel.layout().getTypeAllocSize(type), 8);
  }

  std::uint64_t argumentBytes() const {
    std::uint64_t bytes = 0;
    for (const auto [operand, parameter] : zip(operands, helper->args()))
      if (operand->getType() != parameter.getType())
        bytes += bytesOf(parameter.getType());
    return bytes;
  }

  /// Calls that need about as much share their memory.
  Expr rowOfSubGroup(StringRef purpose, std::uint64_t bytes) {
    const std::uint64_t size = PowerOf2Ceil(bytes);
    const Expr rows = emit.localScratch(("invoke_simd " + purpose + Twine(size)).str(),
                                        size * (maxGroupSize / emit.kernel.code.subGroupSize));
    return emit.offsetPointer(rows, emit.subGroupId() * size);
  }

  /// The work-item's element of a vector. A bool is a byte of a simd_mask.
  Expr laneOf(Type *vector, Type *scalar, Value *row) {
    Type *element = vector->getScalarType();
    if (!vector->isVectorTy() || (element != scalar && !scalar->isIntegerTy(1)))
      refuseTypes();
    if (const unsigned size = emit.kernel.code.subGroupSize; elementCount(vector) != size)
      throw Unsupported("invoke_simd of a function for " + Twine(elementCount(vector)) +
                        " lanes, from a sub-group of " + Twine(size));
    return emit(emit.CreateGEP(element, row, {emit.subGroupLocalId()}));
  }

  void storeLane(Value *value, Type *vector, Value *row) {
    const Expr lane = laneOf(vector, value->getType(), row);
    emit.storeInternal(emit(value).resized(vector->getScalarType()), lane);
  }

  Value *loadResult(Type *returned, Value *row) {
    Type *type = call.getType();
    if (returned == type || !returned->isVectorTy())
      return emit.loadInternal(type, row);
    const Expr value = emit.loadInternal(returned->getScalarType(), laneOf(returned, type, row));
    return type->isIntegerTy(1) ? value.isNot(0) : value;
  }

  void copy(Value *to, Value *from, Type *type) {
    markInternal(
        emit.CreateMemCpy(to, Align(), from, Align(), emit.kernel.layout().getTypeAllocSize(type)));
  }

  Emitter emit;
  CallInst &call;
  SmallVector<Value *> operands;
  Function *helper = nullptr;
};

} // namespace

bool isInvokeSimd(StringRef symbol) { return symbol.contains("__builtin_invoke_simd"); }

std::optional<std::uint32_t> invokedLanes(const Function &function) {
  // It is the first argument of the templates simd_func_call_helper and simd_obj_call_helper.
  StringRef arguments = function.getName().split("_call_helperILi").second;
  std::uint32_t lanes = 0;
  return arguments.consumeInteger(10, lanes) ? std::nullopt : std::optional(lanes);
}

void expandInvokeSimd(Kernel &kernel, Function &function) {
  for (CallInst *call : allOf<CallInst>(function))
    if (const Function *callee = call->getCalledFunction();
        callee && isInvokeSimd(callee->getName()))
      Invocation(kernel, *call).expand();
}

} // namespace emu
