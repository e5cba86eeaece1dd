// Atomic operations with an address for each lane. Lanes that share an address take turns.
#include "compiler/lowering/atomics.h"

#include "compiler/esimd/lanes.h"
#include "compiler/esimd/lowerings.h"
#include "compiler/esimd/vectors.h"
#include "compiler/faults/inject.h"

using namespace llvm;

namespace emu::esimd {
namespace {

/// ESIMD orders accesses with fences alone.
constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;

enum class Form : std::uint8_t { Load, ByOne, ByOperand, CompareBits, CompareReals };

struct Operation {
  StringRef name; ///< The end of the name of an svm or dword intrinsic.
  unsigned lscCode;
  Form form;
  AtomicRMWInst::BinOp update = AtomicRMWInst::Xchg;

  unsigned operandCount() const {
    return form == Form::Load || form == Form::ByOne ? 0 : form == Form::ByOperand ? 1 : 2;
  }
};

constexpr Operation operations[] = {
    {"inc", 0x08, Form::ByOne, AtomicRMWInst::Add},
    {"dec", 0x09, Form::ByOne, AtomicRMWInst::Sub},
    {"load", 0x0a, Form::Load},
    {"xchg", 0x0b, Form::ByOperand, AtomicRMWInst::Xchg},
    {"add", 0x0c, Form::ByOperand, AtomicRMWInst::Add},
    {"sub", 0x0d, Form::ByOperand, AtomicRMWInst::Sub},
    {"imin", 0x0e, Form::ByOperand, AtomicRMWInst::Min},
    {"imax", 0x0f, Form::ByOperand, AtomicRMWInst::Max},
    {"min", 0x10, Form::ByOperand, AtomicRMWInst::UMin},
    {"max", 0x11, Form::ByOperand, AtomicRMWInst::UMax},
    {"cmpxchg", 0x12, Form::CompareBits},
    {"fadd", 0x13, Form::ByOperand, AtomicRMWInst::FAdd},
    {"fsub", 0x14, Form::ByOperand, AtomicRMWInst::FSub},
    {"fmin", 0x15, Form::ByOperand, AtomicRMWInst::FMin},
    {"fmax", 0x16, Form::ByOperand, AtomicRMWInst::FMax},
    {"fcmpwr", 0x17, Form::CompareReals},
    {"and", 0x18, Form::ByOperand, AtomicRMWInst::And},
    {"or", 0x19, Form::ByOperand, AtomicRMWInst::Or},
    {"xor", 0x1a, Form::ByOperand, AtomicRMWInst::Xor},
};

const Operation &findOperation(const Call &call, function_ref<bool(const Operation &)> matches) {
  const auto *found = find_if(operations, matches);
  if (found == std::end(operations))
    throw Unsupported("an unknown operation in " + call.symbol);
  return *found;
}

Expr asReal(const Expr &bits) {
  Emitter &emit = *bits.emitter;
  return bits.as(bits.bits() == 16   ? emit.getHalfTy()
                 : bits.bits() == 32 ? emit.getFloatTy()
                                     : emit.getDoubleTy());
}

/// Compares numbers: the two zeros are equal, and a NaN equals nothing.
Expr compareExchangeReals(const Expr &pointer, const Expr &expected, const Expr &desired) {
  Emitter &emit = *pointer.emitter;
  const Expr wanted = asReal(expected), written = wanted.is(wanted).choose(desired, expected);
  AllocaInst *seen = emit.variableWith(expected);
  emit.repeat([&] {
    const Expr guess = emit.read(seen);
    const Expr old = atomicCompareExchange(emit, pointer, guess, written, relaxed);
    emit.CreateStore(old, seen);
    return old.isNot(guess) & asReal(old).is(wanted);
  });
  return emit.read(seen);
}

/// Operands and result are integers, whatever they stand for. An expected value comes first.
Expr perform(const Operation &operation, const Expr &pointer, Type *type, ArrayRef<Expr> operands) {
  Emitter &emit = *pointer.emitter;
  switch (operation.form) {
  case Form::Load:
    return atomicLoad(emit, type, pointer, relaxed);
  case Form::ByOne:
    return atomicUpdate(emit, operation.update, pointer, ConstantInt::get(type, 1), relaxed);
  case Form::ByOperand: {
    const bool real = AtomicRMWInst::isFPOperation(operation.update);
    const Expr operand = real ? asReal(operands[0]) : operands[0];
    return atomicUpdate(emit, operation.update, pointer, operand, relaxed).asInteger();
  }
  case Form::CompareBits:
    return atomicCompareExchange(emit, pointer, operands[0], operands[1], relaxed);
  case Form::CompareReals:
    return compareExchangeReals(pointer, operands[0], operands[1]);
  }
  llvm_unreachable("every form is handled");
}

Expr performInLanes(const Operation &operation, const Lanes &lanes, const Expr &old,
                    ArrayRef<Expr> operands) {
  if (elementCount(old.type()) != lanes.count() || old.bits() < 16)
    throw Unsupported("an atomic on bytes, or on several elements a lane");
  const Staged results(inMaskedLanes(lanes, old));
  const std::vector<Staged> staged(operands.begin(), operands.end());
  forEachLane(lanes, [&](const Expr &lane, LanePointer pointerAt) {
    SmallVector<Expr> own;
    for (const Staged &operand : staged)
      own.push_back(operand.element(lane));
    results.write(lane, perform(operation, pointerAt(0), old.type()->getScalarType(), own));
  });
  return results.whole();
}

/// The operands begin at `first`, and what masked lanes return follows them.
Value *namedAtomic(Call &call, Lanes lanes, unsigned first) {
  const StringRef name = intrinsicName(call.symbol).rsplit('.').second;
  const Operation &operation =
      findOperation(call, [&](const Operation &known) { return known.name == name; });
  SmallVector<Expr> operands;
  for (unsigned i = 0; i < operation.operandCount(); ++i)
    operands.push_back(asVector(call[first + i]).asInteger());
  // Of all compare-exchanges, this one alone takes the new value first.
  if (operation.form == Form::CompareBits)
    std::swap(operands[0], operands[1]);
  tamperMask(lanes, LaneOperation::Atomic);
  const Expr old = asVector(call[first + operands.size()]).asInteger();
  return performInLanes(operation, lanes, old, operands).as(call.type());
}

} // namespace

Value *svmAtomic(Call &call) { return namedAtomic(call, lanesAt(call[1], call[0]), 2); }

Value *dwordAtomic(Call &call) {
  return namedAtomic(call, lanesFrom(surfaceStart(call[1]), call[2], call[0]), 3);
}

Value *lscAtomic(Call &call) {
  LscMessage message(call, 13);
  const Operation &operation = findOperation(
      call, [&](const Operation &known) { return known.lscCode == call.constant(1); });
  SmallVector<Expr> operands;
  for (unsigned i = 0; i < operation.operandCount(); ++i)
    operands.push_back(message.narrowed(call[11 + i]));
  tamperMask(message.lanes, LaneOperation::LscAtomic);
  return message.widened(
      performInLanes(operation, message.lanes, message.narrowed(call[14]), operands), call.type());
}

} // namespace emu::esimd
