// Integer functions of SPIR-V and OpenCL.std.
#include "compiler/lowering/arithmetic.h"
#include "compiler/lowering/call.h"

using namespace llvm;

namespace emu {
namespace {

Value *pairOf(Call &call, const Expr &low, const Expr &high) {
  // The translator returns a structure through its first parameter.
  const bool throughPointer = call.type()->isVoidTy();
  Type *type = throughPointer ? StructType::get(low.type(), high.type()) : call.type();
  Value *pair =
      call.CreateInsertValue(call.CreateInsertValue(PoisonValue::get(type), low, 0), high, 1);
  if (throughPointer)
    call.CreateStore(pair, call[0]);
  return pair;
}

Lowering withPair(std::function<std::pair<Expr, Expr>(const Expr &, const Expr &)> compute) {
  return [compute](Call &call) {
    const auto [low, high] = compute(call[call.size() - 2], call[call.size() - 1]);
    return pairOf(call, low, high);
  };
}

/// The operand's `count` bits from `offset`, moved to the top and back.
Lowering extractField(bool isSigned) {
  return [isSigned](Call &call) -> Value * {
    const Expr base = call[0], offset = call[1].resized(base.type()),
               count = call[2].resized(base.type());
    const Expr top = base << (-offset - count + base.bits()),
               back = base.like(-count + base.bits());
    return count.is(0).choose(base.like(0),
                              isSigned ? call(call.CreateAShr(top, back)) : top >> back);
  };
}

Value *lowerInsertField(Call &call) {
  const Expr base = call[0], offset = call[2].resized(base.type()),
             count = call[3].resized(base.type());
  const Expr mask = (base.like(-1) >> (-count + base.bits())) << offset;
  return count.is(0).choose(base, (base & ~mask) | ((call[1] << offset) & mask));
}

void addBySignedness(Builtins &builtins, bool isSigned) {
  const auto entry = [&](const char *name) -> Lowering & {
    return builtins[std::string(isSigned ? "ocl_s_" : "ocl_u_") + name];
  };
  const Intrinsic::ID least = isSigned ? Intrinsic::smin : Intrinsic::umin;
  const Intrinsic::ID most = isSigned ? Intrinsic::smax : Intrinsic::umax;
  const auto halve = [=](const Expr &x) {
    return isSigned ? (*x.emitter)(x.emitter->CreateAShr(x, 1)) : x >> 1;
  };
  entry("min") = asIntrinsic(least);
  entry("max") = asIntrinsic(most);
  entry("add_sat") = asIntrinsic(isSigned ? Intrinsic::sadd_sat : Intrinsic::uadd_sat);
  entry("sub_sat") = asIntrinsic(isSigned ? Intrinsic::ssub_sat : Intrinsic::usub_sat);
  entry("abs") = [=](Call &c) -> Value * { return isSigned ? c[0].apply(Intrinsic::abs) : c[0]; };
  entry("abs_diff") = [=](Call &c) -> Value * {
    return c[0].apply(most, c[1]) - c[0].apply(least, c[1]);
  };
  entry("clamp") = [=](Call &c) -> Value * { return c[0].apply(most, c[1]).apply(least, c[2]); };
  entry("hadd") = [=](Call &c) -> Value * { return (c[0] & c[1]) + halve(c[0] ^ c[1]); };
  entry("rhadd") = [=](Call &c) -> Value * { return (c[0] | c[1]) - halve(c[0] ^ c[1]); };
  entry("mul_hi") = [=](Call &c) -> Value * { return multiplyHigh(c[0], c[1], isSigned); };
  entry("mad_hi") = [=](Call &c) -> Value * { return multiplyHigh(c[0], c[1], isSigned) + c[2]; };
  entry("mul24") = [](Call &c) -> Value * { return c[0] * c[1]; };
  entry("mad24") = [](Call &c) -> Value * { return c[0] * c[1] + c[2]; };
  entry("mad_sat") = [=](Call &c) -> Value * {
    const auto wide = [&](unsigned i) { return c[i].resized(2 * c[i].bits(), isSigned); };
    return saturate(wide(0) * wide(1) + wide(2), isSigned, c.type(), isSigned);
  };
  entry("upsample") = [](Call &c) -> Value * {
    return c[0].resized(c.type()) << c[0].bits() | c[1].resized(c.type());
  };
  builtins[isSigned ? "SMulExtended" : "UMulExtended"] = withPair(
      [=](const Expr &a, const Expr &b) { return std::pair(a * b, multiplyHigh(a, b, isSigned)); });
  builtins[isSigned ? "BitFieldSExtract" : "BitFieldUExtract"] = extractField(isSigned);
}

} // namespace

void addIntegerFunctions(Builtins &builtins) {
  addBySignedness(builtins, true);
  addBySignedness(builtins, false);
  builtins["ocl_clz"] = asIntrinsic(Intrinsic::ctlz);
  builtins["ocl_ctz"] = asIntrinsic(Intrinsic::cttz);
  builtins["ocl_popcount"] = builtins["BitCount"] = [](Call &c) -> Value * {
    return c[0].apply(Intrinsic::ctpop).resized(c.type());
  };
  builtins["BitReverse"] = asIntrinsic(Intrinsic::bitreverse);
  builtins["BitFieldInsert"] = lowerInsertField;
  builtins["ocl_rotate"] = [](Call &c) -> Value * {
    return c[0].apply(Intrinsic::fshl, c[0], c[1]);
  };
  builtins["IAddCarry"] = withPair([](const Expr &a, const Expr &b) {
    return std::pair(a + b, (a + b).below(a).resized(a.type()));
  });
  builtins["ISubBorrow"] = withPair(
      [](const Expr &a, const Expr &b) { return std::pair(a - b, a.below(b).resized(a.type())); });
}

} // namespace emu
