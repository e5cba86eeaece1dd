// Tests for each offence before inlining, which would fold it away.
#include "compiler/cpu/check_pass.h"
#include "compiler/cpu/lanes.h"
#include "kernel_checks/undefined_behaviour/undefined_behaviour.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace emu::undefined_behaviour {
namespace {

enum Operand : std::uint8_t { Offends, Kind, SiteIndex, Item, Lane };

/// The headers assume this of every id, and the SYCL runtime refuses a launch that would break it.
bool saysIdFitsInt(Value *assumption) {
  using namespace PatternMatch;
  return match(assumption, m_SpecificICmp(CmpInst::ICMP_ULT, m_Value(), m_SpecificInt(1ULL << 31)));
}

void insertCheck(Emitter &emit, const Expr &offends, Offence offence) {
  Expr any = offends, lane = emit.int32(noLane);
  if (const unsigned count = elementCount(offends.type()); offends.type()->isVectorTy()) {
    if (emit.kernel.hasEsimd) {
      const Expr lanes = emit.iota(emit.getInt32Ty(), count);
      lane = emit(emit.CreateIntMinReduce(offends.choose(lanes, lane)));
      any = lane.isNot(noLane);
    } else {
      // A reduction would keep the kernel from being widened.
      any = offends[0];
      for (unsigned i = 1; i < count; ++i)
        any = any | offends[int(i)];
    }
  }
  emitCheck(emit, CheckId::UndefinedBehaviour, emit.getVoidTy(),
            {any, emit.int32(static_cast<std::uint32_t>(offence)), emit.int32(0),
             emit.localIndex().resized(32), lane});
}

void beforeInlining(Kernel &kernel, Function &function) {
  for (Instruction *instruction : allOf(function)) {
    Emitter emit(kernel, instruction);
    if (instruction->isIntDivRem() && !isSafeToSpeculativelyExecute(instruction)) {
      const bool divides =
          is_contained({Instruction::UDiv, Instruction::SDiv}, instruction->getOpcode());
      const Expr divisor = emit(instruction->getOperand(1));
      insertCheck(emit, divisor.is(0),
                  divides ? Offence::DivisionByZero : Offence::RemainderByZero);
      // Else a constant zero would make poison of the result, and of all that depends on it.
      instruction->setOperand(1, divisor.is(0).choose(divisor.like(1), divisor));
    } else if (isa<UnreachableInst>(instruction)) {
      insertCheck(emit, emit(emit.getTrue()), Offence::Unreachable);
    } else if (auto *assumption = dyn_cast<AssumeInst>(instruction);
               assumption && !saysIdFitsInt(assumption->getArgOperand(0))) {
      // An optimiser makes one of a branch to unreachable code.
      insertCheck(emit, ~emit(assumption->getArgOperand(0)), Offence::FalseAssumption);
    }
  }
}

bool isProven(const Kernel &, const CallInst &check) {
  return PatternMatch::match(check.getArgOperand(Offends), PatternMatch::m_Zero());
}

/// Only after inlining is the user's line known.
void instrument(Kernel &kernel, const Marks &) {
  for (CallInst *check : callsOf(*kernel.body, Primitive::Check)) {
    if (passOf(*check).id != CheckId::UndefinedBehaviour)
      continue;
    if (Emitter emit(kernel, check); isProven(kernel, *check))
      check->eraseFromParent();
    else
      check->setArgOperand(SiteIndex, emit.newSite(SiteKind::Other));
  }
}

Value *widen(LaneEmitter &emit, CallInst &check, Value *mask) {
  const Expr offenders =
      emit(emit.CreateFreeze(emit.among(mask, emit.vectorOf(check.getArgOperand(Offends)))));
  emit.rarely(emit.anyLane(offenders), [&] { emit.emitLaneByLane(check, offenders); });
  return nullptr;
}

Value *lower(Emitter &emit, CallInst &check) {
  emit.rarely(emit.CreateFreeze(check.getArgOperand(Offends)), [&] {
    callHook(emit, "emu_behave_undefined", emit.getVoidTy(),
             SmallVector<Value *>(drop_begin(check.args())));
  });
  return nullptr;
}

} // namespace

extern const CheckPass pass = {.id = CheckId::UndefinedBehaviour,
                               .beforeInlining = beforeInlining,
                               .instrument = instrument,
                               .isProven = isProven,
                               .widen = widen,
                               .lower = lower};

} // namespace emu::undefined_behaviour
