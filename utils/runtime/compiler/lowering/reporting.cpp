// What a kernel says to the world, and the one thing that it asks: printf, assert and the clock.
#include "compiler/lowering/call.h"

using namespace llvm;

namespace emu {
namespace {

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
  AllocaInst *buffer = call.variable(ArrayType::get(call.getInt64Ty(), 2 * values.size()));
  for (const auto [i, value] : enumerate(values)) {
    const Expr bits = call(value).asInteger();
    const auto field = [&, first = i * sizeof(PrintedValue)](std::size_t offset) {
      return call.offsetPointer(buffer, call.int64(first + offset));
    };
    call.store(bits.resized(64), field(offsetof(PrintedValue, bits)));
    call.store(call.int64(bits.bits() / 8), field(offsetof(PrintedValue, size)));
  }
  return call.primitive(
      Primitive::Print, call.getInt32Ty(),
      {call.addressOf(call[0]), buffer, call.int32(values.size() * sizeof(PrintedValue))});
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
