// Builtins that move memory or ask where a pointer points.
#include "compiler/lowering/call.h"

using namespace llvm;

namespace emu {
namespace {

Expr elementPointer(Emitter &emit, Type *element, Value *pointer, const Expr &index) {
  return emit(emit.CreateGEP(element, pointer, {index.resized(64)}));
}

Expr isPrivateAddress(Emitter &emit, const Expr &address) {
  return emit.primitive(Primitive::IsPrivate, emit.getInt1Ty(), {address});
}

Lowering explicitCast(Expr (*fits)(Emitter &, const Expr &)) {
  return [fits](Call &call) -> Value * {
    return call.CreateSelect(fits(call, call.addressOf(call[0])),
                             call.CreateAddrSpaceCast(call[0], call.type()),
                             Constant::getNullValue(call.type()));
  };
}

/// Element i of each work-item lies i sub-groups further on.
Expr blockElement(Call &call, Type *type, int i) {
  return elementPointer(call, type->getScalarType(), call[0],
                        call.subGroupLocalId() + i * call.kernel.code.subGroupSize);
}

Value *lowerBlockRead(Call &call) {
  return call.fromElements(call.type(), [&](int i) -> Value * {
    return call.load(call.type()->getScalarType(), blockElement(call, call.type(), i));
  });
}

Value *lowerBlockWrite(Call &call) {
  for (unsigned i = 0; i < elementCount(call[1].type()); ++i)
    call.store(call[1][i], blockElement(call, call[1].type(), i));
  return nullptr;
}

/// Pointers are opaque, so only the mangled name still says what is copied: its first parameter
/// of the form `PU3AS<space>[K][Dv<count>_]<type>`.
std::uint64_t copiedElementBytes(StringRef symbol) {
  StringRef type = symbol.split("PU3AS").second.drop_front();
  type.consume_front("K");
  std::uint64_t count = 1;
  if (type.consume_front("Dv") && !type.consumeInteger(10, count))
    type.consume_front("_");
  const std::pair<StringRef, unsigned> sizes[] = {{"abch", 1}, {"stD", 2}, {"ijf", 4}, {"lmd", 8}};
  for (const auto &[letters, bytes] : sizes)
    if (!type.empty() && letters.contains(type.front()))
      return PowerOf2Ceil(count) * bytes;
  throw Unsupported("OpGroupAsyncCopy of elements that are no numbers");
}

/// The work-items share the copy at once; waiting for it is then a barrier.
Value *lowerAsyncCopy(Call &call) {
  const std::uint64_t bytes = copiedElementBytes(call.symbol);
  const bool toLocal = call[1].type()->getPointerAddressSpace() == LocalSpace;
  const Expr stride = call[4].resized(64);
  call.forRange(call.localIndex(), call[3].resized(64), call.groupItems(), [&](const Expr &i) {
    const Expr dense = i * bytes, strided = dense * stride;
    call.CreateMemCpy(call.offsetPointer(call[1], toLocal ? dense : strided), Align(),
                      call.offsetPointer(call[2], toLocal ? strided : dense), Align(), bytes);
  });
  return ignore(call);
}

/// vloadn and its relatives. The aligned forms give three elements the room of four.
Expr vectorPointer(Call &call, Type *stored, unsigned offsetOperand, bool aligned) {
  const unsigned count = elementCount(stored);
  return elementPointer(call, stored->getScalarType(), call[offsetOperand + 1],
                        call[offsetOperand] * (aligned ? PowerOf2Ceil(count) : count));
}

Lowering vectorLoad(bool half, bool aligned) {
  return [=](Call &call) -> Value * {
    Type *stored = half ? call.type()->getWithNewType(call.getHalfTy()) : call.type();
    return call.load(stored, vectorPointer(call, stored, 0, aligned)).resized(call.type());
  };
}

Lowering vectorStore(bool half, bool aligned) {
  return [=](Call &call) -> Value * {
    const Expr value = half ? call[0].resized(call.getHalfTy()) : call[0];
    call.store(value, vectorPointer(call, value.type(), 1, aligned));
    return nullptr;
  };
}

} // namespace

void addMemoryFunctions(Builtins &builtins) {
  builtins["GenericCastToPtrExplicit_ToLocal"] =
      explicitCast([](Emitter &emit, const Expr &address) { return emit.isLocalAddress(address); });
  builtins["GenericCastToPtrExplicit_ToPrivate"] = explicitCast(isPrivateAddress);
  builtins["GenericCastToPtrExplicit_ToGlobal"] =
      explicitCast([](Emitter &emit, const Expr &address) {
        return ~(emit.isLocalAddress(address) | isPrivateAddress(emit, address));
      });
  builtins["SubgroupBlockReadINTEL"] = lowerBlockRead;
  builtins["SubgroupBlockWriteINTEL"] = lowerBlockWrite;
  builtins["GroupAsyncCopy"] = lowerAsyncCopy;
  builtins["GroupWaitEvents"] = [](Call &call) -> Value * {
    call.sync(SyncOrigin::GroupFunction, Scope::WorkGroup);
    call.barrier();
    return nullptr;
  };
  builtins["ocl_prefetch"] = ignore;
  builtins["ocl_vloadn"] = vectorLoad(false, false);
  builtins["ocl_vload_half"] = builtins["ocl_vload_halfn"] = vectorLoad(true, false);
  builtins["ocl_vloada_halfn"] = vectorLoad(true, true);
  builtins["ocl_vstoren"] = vectorStore(false, false);
  builtins["ocl_vstore_half"] = builtins["ocl_vstore_halfn"] = vectorStore(true, false);
  builtins["ocl_vstorea_halfn"] = vectorStore(true, true);
}

} // namespace emu
