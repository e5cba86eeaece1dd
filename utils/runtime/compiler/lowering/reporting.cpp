// What a kernel says to the world, and the one thing that it asks: printf, assert and the clock.
#include "compiler/lowering/call.h"

using namespace llvm;

namespace emu {
namespace {

SmallVector<Value *> asPrintedValues(Emitter &emit, ArrayRef<Value *> values) {
  SmallVector<Value *> fields;
  for (Value *value : values) {
    const Expr bits = emit(value).asInteger();
    fields.append({bits.resized(64), emit.int64(bits.bits() / 8)});
  }
  return fields;
}

/// CUDA's vprintf wants the arguments packed, each at its own alignment.
Value *lowerPrintf(Call &call) {
  SmallVector<Value *> values;
  for (unsigned operand = 1; operand < call.size(); ++operand)
    for (unsigned i = 0; i < elementCount(call[operand].type()); ++i) {
      const Expr value = call[operand][i];
      if (value.type()->isFloatingPointTy())
        values.push_back(value.resized(call.getDoubleTy()));
      else if (value.type()->isIntegerTy())
        values.push_back(value.resized(std::max(value.bits(), 32U), value.bits() > 1));
      else if (value.type()->isPointerTy())
        values.push_back(value.asInteger());
      else
        throw Unsupported("printf of a structure");
    }
  if (call.kernel.variant.target != ptxTarget)
    values = asPrintedValues(call, values);
  SmallVector<Type *> types;
  for (const Value *value : values)
    types.push_back(value->getType());
  StructType *packed = StructType::get(call.getContext(), types);
  AllocaInst *buffer = call.variable(packed);
  buffer->setAlignment(Align(8));
  for (unsigned i = 0; i < values.size(); ++i)
    call.store(values[i], call.CreateStructGEP(packed, buffer, i));
  return call.primitive(
      Primitive::Print, call.getInt32Ty(),
      {call.addressOf(call[0]), buffer, call.int32(call.kernel.layout().getTypeAllocSize(packed))});
}

Value *lowerAssertFail(Call &call) {
  constexpr unsigned fields = sizeof(FailedAssertion) / 8;
  AllocaInst *record = call.variable(ArrayType::get(call.getInt64Ty(), fields));
  for (unsigned i = 0; i < fields; ++i)
    call.store(call[i].asInteger().resized(64), call.offsetPointer(record, call.int64(8 * i)));
  call.primitive(Primitive::FailAssertion, call.getVoidTy(), {record});
  return nullptr;
}

} // namespace

void addReporting(Builtins &builtins) {
  builtins["ocl_printf"] = builtins["printf"] = lowerPrintf;
  builtins["__devicelib_assert_fail"] = lowerAssertFail;
  builtins["ReadClockKHR"] = [](Call &call) -> Value * {
    return call.primitive(Primitive::Clock, call.getInt64Ty()).as(call.type());
  };
}

} // namespace emu
