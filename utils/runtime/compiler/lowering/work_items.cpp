// The built-in variables: where a work-item is in its sub-group, its group and the launch.
#include "compiler/lowering/call.h"

using namespace llvm;

namespace emu {
namespace {

using ByDimension = Expr (*)(Emitter &, unsigned);

Expr groupSize(Emitter &emit, unsigned d) {
  return emit.header(offsetof(LaunchHeader, groupSize), d);
}
Expr groupCount(Emitter &emit, unsigned d) {
  return emit.header(offsetof(LaunchHeader, groupCount), d);
}
Expr globalOffset(Emitter &emit, unsigned d) {
  return emit.header(offsetof(LaunchHeader, globalOffset), d);
}
Expr groupId(Emitter &emit, unsigned d) {
  return emit.primitive(Primitive::GroupId, emit.getInt64Ty(), {emit.int32(d)});
}
Expr localId(Emitter &emit, unsigned d) {
  return emit.primitive(Primitive::LocalId, emit.getInt64Ty(), {emit.int32(d)});
}
Expr globalSize(Emitter &emit, unsigned d) { return groupSize(emit, d) * groupCount(emit, d); }
Expr position(Emitter &emit, unsigned d) {
  return groupId(emit, d) * groupSize(emit, d) + localId(emit, d);
}
Expr globalId(Emitter &emit, unsigned d) { return position(emit, d) + globalOffset(emit, d); }

Expr linear(Emitter &emit, ByDimension index, ByDimension size) {
  return (index(emit, 2) * size(emit, 1) + index(emit, 1)) * size(emit, 0) + index(emit, 0);
}

Lowering byDimension(ByDimension query) {
  return [query](Call &call) -> Value * {
    if (isa<ConstantInt>(*call[0]) && call.constant(0) < 3)
      return query(call, call.constant(0)).resized(call.type());
    return call[0]
        .is(0)
        .choose(query(call, 0), call[0].is(1).choose(query(call, 1), query(call, 2)))
        .resized(call.type());
  };
}

Lowering scalarQuery(std::function<Expr(Emitter &)> query) {
  return [query](Call &call) -> Value * { return query(call).resized(call.type()); };
}

/// The bits of the sub-group's work-items whose id stands in this relation to the caller's.
Lowering laneMask(bool lower, bool same, bool higher) {
  return [=](Call &call) -> Value * {
    const Expr own = call.int64(1) << call.subGroupLocalId();
    const Expr all = (call.int64(1) << call.subGroupItems()) - 1;
    const Expr mask = ((own - 1) * lower | own * same | -(own << 1) * higher) & all;
    return call.withElement(Constant::getNullValue(call.type()), call.int32(0), mask.resized(32));
  };
}

} // namespace

void addWorkItemQueries(Builtins &builtins) {
  const auto add = [&](StringRef name, Lowering lowering) {
    builtins[("BuiltIn" + name).str()] = std::move(lowering);
  };
  add("GlobalInvocationId", byDimension(globalId));
  add("LocalInvocationId", byDimension(localId));
  add("WorkgroupId", byDimension(groupId));
  add("GlobalSize", byDimension(globalSize));
  add("WorkgroupSize", byDimension(groupSize));
  add("EnqueuedWorkgroupSize", byDimension(groupSize));
  add("NumWorkgroups", byDimension(groupCount));
  add("GlobalOffset", byDimension(globalOffset));
  add("GlobalLinearId", scalarQuery([](Emitter &e) { return linear(e, position, globalSize); }));
  add("LocalInvocationIndex", scalarQuery(&Emitter::localIndex));

  add("SubgroupId", scalarQuery(&Emitter::subGroupId));
  add("NumSubgroups", scalarQuery(&Emitter::subGroupCount));
  add("NumEnqueuedSubgroups", scalarQuery(&Emitter::subGroupCount));
  add("SubgroupLocalInvocationId", scalarQuery(&Emitter::subGroupLocalId));
  add("SubgroupSize", scalarQuery(&Emitter::subGroupItems));
  add("SubgroupMaxSize",
      scalarQuery([](Emitter &e) { return e.int64(e.kernel.code.subGroupSize); }));
  add("SubgroupLtMask", laneMask(true, false, false));
  add("SubgroupLeMask", laneMask(true, true, false));
  add("SubgroupEqMask", laneMask(false, true, false));
  add("SubgroupGeMask", laneMask(false, true, true));
  add("SubgroupGtMask", laneMask(false, false, true));

  // Each sub-group counts as a hardware thread of its own, all on one sub-device.
  add("GlobalHWThreadIDINTEL", scalarQuery([](Emitter &e) {
        return linear(e, groupId, groupCount) * e.subGroupCount() + e.subGroupId();
      }));
  add("SubDeviceIDINTEL", ignore);
}

} // namespace emu
