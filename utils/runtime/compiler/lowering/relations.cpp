// Classifications of floating-point values, and selections.
#include "compiler/lowering/call.h"

using namespace llvm;

namespace emu {
namespace {

/// The translator passes vectors of booleans as vectors of bytes.
Value *asResult(Call &call, Value *truth) { return call(truth).resized(call.type(), true); }

Lowering classify(FPClassTest classes) {
  return [classes](Call &call) { return asResult(call, call.createIsFPClass(call[0], classes)); };
}

Lowering compareReals(CmpInst::Predicate predicate) {
  return [predicate](Call &call) {
    return asResult(call, call.CreateFCmp(predicate, call[0], call[1]));
  };
}

Expr truthBits(Call &call) {
  return call[0].isNot(0).as(call.getIntNTy(elementCount(call[0].type())));
}

} // namespace

void addRelations(Builtins &builtins) {
  builtins["IsNan"] = classify(fcNan);
  builtins["IsInf"] = classify(fcInf);
  builtins["IsFinite"] = classify(fcFinite);
  builtins["IsNormal"] = classify(fcNormal);
  builtins["SignBitSet"] = [](Call &c) { return asResult(c, c[0].asInteger() < 0); };
  builtins["Ordered"] = compareReals(CmpInst::FCMP_ORD);
  builtins["Unordered"] = compareReals(CmpInst::FCMP_UNO);
  builtins["LessOrGreater"] = compareReals(CmpInst::FCMP_ONE);
  builtins["Any"] = [](Call &c) { return asResult(c, truthBits(c).isNot(0)); };
  builtins["All"] = [](Call &c) { return asResult(c, truthBits(c).is(-1)); };
  builtins["ocl_select"] = [](Call &c) -> Value * {
    return (c.type()->isVectorTy() ? c[2] < 0 : c[2].isNot(0)).choose(c[1], c[0]);
  };
  builtins["ocl_bitselect"] = [](Call &c) -> Value * {
    const Expr mask = c[2].asInteger();
    return ((c[0].asInteger() & ~mask) | (c[1].asInteger() & mask)).as(c.type());
  };
}

} // namespace emu
