#include "compiler/lowering/frames.h"

#include "compiler/debug/source_names.h"

using namespace llvm;

namespace emu {
namespace {

/// The room for recursion and arrays of variable size, beyond one frame of each routine. A GPU sets
/// it aside for every thread that it could run at once.
constexpr std::uint64_t spareCpuStack = 256 << 10, spareGpuStack = 16 << 10;
constexpr std::uint64_t transferOffset = 128;
/// It keeps a pointer to the end of one variable from naming the next.
constexpr std::uint64_t stackGap = 16;

} // namespace

Frames::Frames(Kernel &kernel, std::uint64_t transferBytes) : kernel(kernel), limit(placeholder()) {
  Frame &own = frames[0] = {.bytes = transferOffset + transferBytes, .bytesValue = placeholder()};
  Emitter emit(kernel, own.bytesValue->getNextNode());
  framePointer = emit.variableWith(emit.int64(0));
  stackPointer = emit.variableWith(own.bytesValue);
  emit.storeInternal(own.bytesValue, at(emit, emit.int64(0)));
}

Instruction *Frames::placeholder() {
  Emitter emit(kernel, &kernel.body->getEntryBlock().front());
  return emit.Insert(new FreezeInst(emit.getInt64(0)));
}

Expr Frames::at(Emitter &emit, Value *offset) {
  return emit.offsetPointer(emit.primitive(Primitive::Stack, emit.getPtrTy()), offset);
}

Expr Frames::transferArea(Emitter &emit) { return at(emit, emit.int64(transferOffset)); }

std::uint64_t Frames::reserve(std::uint32_t routine, std::uint64_t bytes, Align alignment) {
  Frame &frame = frames[routine];
  const std::uint64_t offset = alignTo(frame.bytes, alignment);
  frame.bytes = offset + bytes;
  frame.alignment = std::max(frame.alignment, alignment);
  requirePrivateBytes(std::max(bytes, frame.bytes));
  return offset;
}

Expr Frames::addressIn(Emitter &emit, std::uint32_t routine, std::uint64_t offset) {
  return at(emit, routine == 0 ? emit.int64(offset) : emit.read(framePointer) + offset);
}

Expr Frames::allocate(Emitter &emit, const Expr &bytes, const Expr &alignment) {
  const Expr start = (emit.read(stackPointer) + alignment - 1) & -alignment;
  const Expr end = start.apply(Intrinsic::uadd_sat, bytes);
  emit.onlyIf(emit(limit).below(end), [&] { emit.stop(StopReason::StackOverflow, limit); });
  emit.CreateStore(end, stackPointer);
  emit.storeInternal(end, at(emit, emit.int64(0)));
  return start;
}

void Frames::push(Emitter &emit, std::uint32_t routine) {
  Frame &frame = frames[routine];
  frame.bytesValue = placeholder();
  frame.alignmentValue = placeholder();
  emit.CreateStore(allocate(emit, emit(frame.bytesValue), emit(frame.alignmentValue)),
                   framePointer);
}

void Frames::place(AllocaInst &variable, std::uint32_t routine, Instruction *routineStart) {
  const std::optional<TypeSize> size = variable.getAllocationSize(kernel.layout());
  Emitter emit(kernel, size ? routineStart : &variable);
  Value *address = nullptr, *bytes = nullptr;
  kernel.stackAlignment = std::max(kernel.stackAlignment, variable.getAlign());
  if (size) {
    bytes = emit.int64(*size);
    address = addressIn(emit, routine, reserve(routine, *size + stackGap, variable.getAlign()));
  } else {
    // No count that is cut down here would fit.
    const Expr count = emit(variable.getArraySize()).resized(64).apply(Intrinsic::umin, ~0U);
    bytes = count * kernel.layout().getTypeAllocSize(variable.getAllocatedType()).getFixedValue();
    address =
        at(emit, allocate(emit, emit(bytes) + stackGap, emit.int64(variable.getAlign().value())));
  }
  const Expr placed =
      emit.primitive(Primitive::StackVariable, variable.getType(), {address, bytes});
  copySourceName(variable, *placed);
  replace(&variable, placed);
}

void Frames::finish() {
  const auto settle = [](Instruction *placeholder, std::uint64_t value) {
    if (placeholder)
      replace(placeholder, ConstantInt::get(placeholder->getType(), value));
  };
  std::uint64_t bytes = 0;
  for (const auto &[routine, frame] : frames) {
    settle(frame.bytesValue, frame.bytes);
    settle(frame.alignmentValue, frame.alignment.value());
    bytes += frame.bytes + frame.alignment.value();
  }
  requirePrivateBytes(bytes);
  bytes += kernel.variant.target == ptxTarget ? spareGpuStack : spareCpuStack;
  kernel.code.stackBytes = alignTo(bytes, kernel.stackAlignment);
  settle(limit, kernel.code.stackBytes);
}

} // namespace emu
