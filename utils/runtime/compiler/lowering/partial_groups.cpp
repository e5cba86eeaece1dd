// The non-uniform group functions, in which only the work-items that are there together take part.
#include "compiler/lowering/call.h"
#include "compiler/lowering/monoids.h"

using namespace llvm;

namespace emu {
namespace {

Expr ballot(Emitter &emit, Value *condition) {
  emit.kernel.wantsLockStep = true;
  return emit.primitive(Primitive::Ballot, emit.getInt32Ty(), {condition});
}

Value *lowerBallot(Call &call) {
  return call.withElement(Constant::getNullValue(call.type()), call.int32(0),
                          ballot(call, call[1].isNot(0)));
}

/// The bits of the lanes whose values go into the caller's result.
Expr lanesCounted(Call &call, std::uint64_t operation) {
  const auto lowest = [&](const Expr &count) { return (call.int64(1) << count) - 1; };
  const Expr lane = call.subGroupLocalId();
  if (operation != ClusteredReduce)
    return lowest(operation == Reduce ? call.subGroupItems() : lane + (operation == InclusiveScan))
        .resized(32);
  const Expr size = call[3].resized(64);
  return (lowest(size) << (lane & -size)).resized(32);
}

Value *lowerBallotBitCount(Call &call) {
  return (call[2][0] & lanesCounted(call, call.constant(1))).apply(Intrinsic::ctpop);
}

Value *combineLanes(Call &call, const Monoid &monoid) {
  const Expr counted = ballot(call, call.getTrue()) & lanesCounted(call, call.constant(1));
  return call.fromElements(call.type(), [&](int i) -> Value * {
    AllocaInst *result = call.variableWith(monoid.identity(call.type()->getScalarType()));
    call.forEach(call.kernel.code.subGroupSize, [&](const Expr &lane) {
      const Expr next = monoid.combine(call.read(result), call.shuffle(call[2][i], lane));
      call.CreateStore((counted >> lane & 1).is(1).choose(next, call.read(result)), result);
    });
    return call.read(result);
  });
}

} // namespace

void addPartialGroupFunctions(Builtins &builtins) {
  builtins["GroupNonUniformBallot"] = ofSubGroup(lowerBallot);
  builtins["GroupNonUniformBallotBitCount"] = lowerBallotBitCount;

  const auto add = [&](const std::string &name, Lowering lowering) {
    builtins["GroupNonUniform" + name] = ofSubGroup([lowering](Call &call) {
      call.kernel.hasPartialGroups = call.kernel.wantsLockStep = true;
      return lowering(call);
    });
  };
  for (const Monoid &monoid : monoids())
    add(monoid.name, [&monoid](Call &call) { return combineLanes(call, monoid); });
  add("Any",
      [](Call &c) -> Value * { return ballot(c, c[1].isNot(0)).isNot(0).resized(c.type()); });
  add("All", [](Call &c) -> Value * { return ballot(c, c[1].is(0)).is(0).resized(c.type()); });
  for (const char *name : {"Broadcast", "Shuffle"})
    add(name, [](Call &call) -> Value * { return call.shuffle(call[1], call[2]); });
}

} // namespace emu
