// Groups and grids are launched with one dimension, since CUDA limits the other two.
#include "compiler/ptx/stages.h"

#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace emu {
namespace {

constexpr unsigned warpSize = 32;
constexpr unsigned sharedSpace = 3;

Expr intrinsic(Emitter &emit, Intrinsic::ID id, ArrayRef<Value *> operands = {}) {
  return emit(emit.CreateIntrinsic(id, {}, operands));
}

Expr threadIndex(Emitter &emit) { return intrinsic(emit, Intrinsic::nvvm_read_ptx_sreg_tid_x); }

/// One coordinate of a linear index, in the extent at this offset of the LaunchHeader.
Expr coordinate(Emitter &emit, Expr index, std::size_t extent, const Value *dimension) {
  const unsigned d = cast<ConstantInt>(dimension)->getZExtValue();
  for (unsigned lower = 0; lower < d; ++lower)
    index = index / emit.header(extent, lower).resized(32);
  return (index % emit.header(extent, d).resized(32)).resized(64);
}

/// A sub-group is a warp, or an aligned part of one.
Expr firstLane(Emitter &emit) {
  return threadIndex(emit) & (warpSize - emit.kernel.code.subGroupSize);
}

Expr subGroupMask(Emitter &emit) { return emit.subGroupLanes() << firstLane(emit); }

Value *sharedMemory(Emitter &emit) {
  Module &module = emit.kernel.module;
  Type *bytes = ArrayType::get(emit.getInt8Ty(), 0);
  Constant *memory = module.getOrInsertGlobal("emu_local", bytes, [&] {
    auto *variable =
        new llvm::GlobalVariable(module, bytes, false, GlobalValue::ExternalLinkage, nullptr,
                                 "emu_local", nullptr, GlobalValue::NotThreadLocal, sharedSpace);
    variable->setAlignment(Align(variableGap));
    return variable;
  });
  return emit.CreateAddrSpaceCast(memory, emit.getPtrTy());
}

Value *callLibdevice(Emitter &emit, CallInst &call) {
  const bool isFloat = call.getArgOperand(0)->getType()->getScalarType()->isFloatTy();
  const std::string name = ("__nv_" + primitiveSuffix(call) + (isFloat ? "f" : "")).str();
  return emit.fromElements(call.getType(), [&](int i) {
    SmallVector<Value *> operands;
    for (Value *operand : call.args())
      operands.push_back(emit(operand)[i]);
    return emit.callExternal(name, call.getType()->getScalarType(), operands);
  });
}

Expr headerPointer(Emitter &emit, std::size_t offset) {
  return emit.load(emit.getPtrTy(),
                   emit.offsetPointer(emit.kernel.body->getArg(0), emit.int64(offset)));
}

/// The host formats it, as CUDA's own printf knows neither vectors nor the widths of arguments.
Value *logPrint(Emitter &emit, Value *format, Value *arguments, const Expr &size) {
  emit.kernel.code.needsPrintLog = true;
  const Expr log = headerPointer(emit, offsetof(LaunchHeader, printLog));
  const auto field = [&](Value *record, std::size_t offset) {
    return emit.offsetPointer(record, emit.int64(offset));
  };
  const Expr bytes = size + sizeof(PrintedValue);
  const Expr start =
      emit(emit.CreateAtomicRMW(AtomicRMWInst::Add, field(log, offsetof(PrintLog, usedBytes)),
                                bytes, {}, AtomicOrdering::Monotonic));
  const Expr fits = start + bytes <= sizeof(PrintLog::values);
  emit.onlyIf(fits, [&] {
    const Expr record = emit.offsetPointer(field(log, offsetof(PrintLog, values)), start);
    emit.store(format, field(record, offsetof(PrintedValue, bits)));
    emit.store(size, field(record, offsetof(PrintedValue, size)));
    emit.CreateMemCpy(field(record, sizeof(PrintedValue)), Align(8), arguments, Align(8), size);
    // A failed assertion may end the launch before its writes are flushed.
    intrinsic(emit, Intrinsic::nvvm_membar_sys);
  });
  return (~fits).resized(32, /*isSigned=*/true);
}

/// The first work-item to fail leaves its record for the host, and ends the launch.
Value *reportAssertion(Emitter &emit, Value *record) {
  const Expr slot = headerPointer(emit, offsetof(LaunchHeader, assertion));
  const Expr failures = emit.offsetPointer(slot, emit.int64(offsetof(AssertionSlot, failures)));
  Value *earlier = emit.CreateAtomicRMW(AtomicRMWInst::Or, failures, emit.int32(1), {},
                                        AtomicOrdering::Monotonic);
  emit.onlyIf(emit(earlier).is(0), [&] {
    emit.CreateMemCpy(slot, Align(8), record, Align(8), sizeof(FailedAssertion));
    intrinsic(emit, Intrinsic::nvvm_membar_sys);
    intrinsic(emit, Intrinsic::trap);
  });
  return intrinsic(emit, Intrinsic::nvvm_exit);
}

Value *gpuForm(Emitter &emit, CallInst &call, Primitive primitive) {
  const auto operand = [&](unsigned i) { return emit(call.getArgOperand(i)); };
  const auto pointer = [&](unsigned i) { return operand(i).as(emit.getPtrTy()); };
  const unsigned subGroupSize = emit.kernel.code.subGroupSize;
  switch (primitive) {
  case Primitive::Arguments:
    return emit.kernel.body->getArg(0);
  case Primitive::LocalMemory:
    return sharedMemory(emit);
  case Primitive::GroupId:
    return coordinate(emit, intrinsic(emit, Intrinsic::nvvm_read_ptx_sreg_ctaid_x),
                      offsetof(LaunchHeader, groupCount), operand(0));
  case Primitive::LocalId:
    return coordinate(emit, threadIndex(emit), offsetof(LaunchHeader, groupSize), operand(0));
  case Primitive::LocalIndex:
    return threadIndex(emit).resized(64);
  case Primitive::SubGroupId:
    return (threadIndex(emit) / subGroupSize).resized(64);
  case Primitive::SubGroupLocalId:
    return (threadIndex(emit) % subGroupSize).resized(64);
  case Primitive::IsPrivate:
    return intrinsic(emit, Intrinsic::nvvm_isspacep_local, {pointer(0)});
  case Primitive::Math:
    return callLibdevice(emit, call);
  case Primitive::Clock:
    return intrinsic(emit, Intrinsic::nvvm_read_ptx_sreg_clock64);
  case Primitive::Print:
    return logPrint(emit, operand(0), operand(1), operand(2).resized(64));
  case Primitive::FailAssertion:
    return reportAssertion(emit, operand(0));
  case Primitive::Barrier:
    return intrinsic(emit, Intrinsic::nvvm_barrier_cta_sync_all, {emit.int32(0)});
  case Primitive::SubGroupBarrier:
    return intrinsic(emit, Intrinsic::nvvm_bar_warp_sync, {subGroupMask(emit)});
  case Primitive::Stop:
    return intrinsic(emit, Intrinsic::trap);
  case Primitive::StackVariable:
    return operand(0);
  case Primitive::Shuffle:
    return intrinsic(
        emit, Intrinsic::nvvm_shfl_sync_idx_i32,
        {subGroupMask(emit), operand(1), firstLane(emit) + operand(2), emit.int32(warpSize - 1)});
  default:
    throw std::logic_error("a primitive of the CPU's is in a kernel for the GPU");
  }
}

/// The argument block is its one parameter. With all calls inlined, no vector of i1 is ever passed
/// to a function, which NVPTX has been known to get wrong.
void makeEntry(Kernel &kernel) {
  LLVMContext &context = kernel.module.getContext();
  FunctionType *type =
      FunctionType::get(Type::getVoidTy(context), {PointerType::get(context, 0)}, false);
  Function *entry = Function::Create(type, GlobalValue::ExternalLinkage, ptxEntry, kernel.module);
  entry->addFnAttr(Attribute::NullPointerIsValid);
  entry->setConvergent();
  entry->addParamAttr(
      0, Attribute::getWithByValType(
             context, ArrayType::get(Type::getInt64Ty(context), kernel.argumentBytes / 8)));
  entry->splice(entry->end(), kernel.body);
  std::exchange(kernel.body, entry)->eraseFromParent();
  entry->setCallingConv(CallingConv::PTX_Kernel);
  // Keeps the registers few enough for the largest group.
  entry->addFnAttr("nvvm.maxntid", std::to_string(maxGroupSize));
}

void placeStack(Kernel &kernel) {
  Emitter emit(kernel, &kernel.body->getEntryBlock().front());
  AllocaInst *stack = emit.variable(ArrayType::get(emit.getInt8Ty(), kernel.code.stackBytes));
  stack->setAlignment(kernel.stackAlignment);
  for (CallInst *call : callsOf(*kernel.body, Primitive::Stack))
    replace(call, stack);
}

} // namespace

void lowerForGpu(Kernel &kernel) {
  makeEntry(kernel);
  if (kernel.code.stackBytes > 0)
    placeStack(kernel);
  // Some primitives are made of others.
  for (bool changed = true; std::exchange(changed, false);)
    for (CallInst *call : allOf<CallInst>(*kernel.body))
      if (const std::optional<Primitive> primitive = primitiveOf(call)) {
        Emitter emit(kernel, call);
        replace(call, gpuForm(emit, *call, *primitive));
        changed = true;
      }
}

} // namespace emu
