// Faults in what passes between the lanes of a group function or of an ESIMD access.
#include "compiler/faults/fault.h"

using namespace llvm;

namespace emu {
namespace {

/// Of OpGroupIAdd and its kin.
enum GroupOperand : std::uint8_t { GroupScope, GroupOperation, GroupValue };
constexpr std::uint64_t groupReduce = 0;

CallInst *lscAccess(Instruction &instruction, StringRef prefix) {
  auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName().starts_with(prefix) ? call : nullptr;
}

void ignoreBlockPredicate(Emitter &emit, Instruction &instruction) {
  for (const StringRef prefix : {"llvm.genx.lsc.load", "llvm.genx.lsc.store"})
    if (CallInst *call = lscAccess(instruction, prefix);
        call && elementCount(call->getArgOperand(0)->getType()) == 1)
      call->setArgOperand(0, emit(call->getArgOperand(0)).like(-1));
}

void zeroPassThrough(Emitter &, Instruction &instruction) {
  if (CallInst *call = lscAccess(instruction, "llvm.genx.lsc.load.merge"))
    call->setArgOperand(call->arg_size() - 1, Constant::getNullValue(call->getType()));
}

Value *shuffleUpAbsolute(Call &call) { return call.shuffle(call[1], call[2]); }

Value *shuffleDownLowHalf(Call &call) {
  if (!call.type()->isIntegerTy(64))
    return nullptr;
  return again(call).resized(32).resized(64) | (call[0] >> 32) << 32;
}

Value *shuffleDownWithinEight(Call &call) {
  const Expr lane = call.subGroupLocalId().resized(32);
  return call.shuffle(call[0], (lane & ~7) | ((lane + call[2]) & 7));
}

Value *broadcastAlongOneAxis(Call &call) {
  if (const Expr id = call[2]; elementCount(id.type()) > 1)
    call.instruction.setArgOperand(2, call.withElement(id.like(0), call.getInt32(0), id[0]));
  return nullptr;
}

Value *scanLowHalf(Call &call) {
  if (!call.type()->isIntegerTy(64) || call.constant(GroupOperation) == groupReduce)
    return nullptr;
  return again(call).resized(32).resized(64, true);
}

Value *dropLateItems(Call &call) {
  if (Scope(call.constant(GroupScope)) == Scope::WorkGroup &&
      call.constant(GroupOperation) == groupReduce)
    call.instruction.setArgOperand(GroupValue,
                                   call.localIndex().below(64).choose(call[GroupValue], 0));
  return nullptr;
}

} // namespace

Faults laneFaults() {
  return {
      {"block-predicate-ignored", ignoreBlockPredicate},
      {"pass-through-zeroed", zeroPassThrough},
      {"shuffle-up-absolute", onBuiltin("SubgroupShuffleUpINTEL", shuffleUpAbsolute)},
      {"shuffle-down-low-half", onBuiltin("SubgroupShuffleDownINTEL", shuffleDownLowHalf)},
      {"shuffle-down-wraps-at-8", onBuiltin("SubgroupShuffleDownINTEL", shuffleDownWithinEight)},
      {"broadcast-one-dimension", onBuiltin("GroupBroadcast", broadcastAlongOneAxis)},
      {"group-all-is-any", mistake("GroupAll", "GroupAny")},
      {"group-min-unsigned", mistake("GroupSMin", "GroupUMin")},
      {"group-max-signed", mistake("GroupUMax", "GroupSMax")},
      {"scan-low-half", onBuiltin("GroupIAdd", scanLowHalf)},
      {"reduce-late-items-dropped", onBuiltin("GroupIAdd", dropLateItems)},
  };
}

} // namespace emu
