// Conversions that saturate or round in a stated direction, and those of bfloat16 and tf32.
#include "compiler/lowering/arithmetic.h"
#include "compiler/lowering/call.h"

#include <cmath>

using namespace llvm;

namespace emu {
namespace {

/// From the suffix that the translator gives the call's name.
std::optional<RoundingMode> roundingOf(const Call &call) {
  const std::pair<StringRef, RoundingMode> suffixes[] = {{"_rte", RoundingMode::NearestTiesToEven},
                                                         {"_rtz", RoundingMode::TowardZero},
                                                         {"_rtp", RoundingMode::TowardPositive},
                                                         {"_rtn", RoundingMode::TowardNegative}};
  for (const auto &[suffix, mode] : suffixes)
    if (call.symbol.contains(suffix))
      return mode;
  return std::nullopt;
}

/// Moves a result that was rounded to nearest by one step, if it fell on the wrong side.
Expr redirect(const Call &call, const Expr &nearest, const Expr &tooHigh, const Expr &tooLow) {
  const RoundingMode mode = roundingOf(call).value_or(RoundingMode::NearestTiesToEven);
  if (mode == RoundingMode::NearestTiesToEven)
    return nearest;
  const Expr bits = nearest.asInteger(), negative = bits < 0;
  const Expr wrong = mode == RoundingMode::TowardPositive   ? tooLow
                     : mode == RoundingMode::TowardNegative ? tooHigh
                                                            : negative.choose(tooLow, tooHigh);
  return wrong.choose((tooLow ^ negative).choose(bits + 1, bits - 1), bits).as(nearest.type());
}

Lowering realToInteger(bool isSigned) {
  return [isSigned](Call &call) -> Value * {
    const RoundingMode mode = roundingOf(call).value_or(RoundingMode::TowardZero);
    const Intrinsic::ID rounding = mode == RoundingMode::NearestTiesToEven ? Intrinsic::roundeven
                                   : mode == RoundingMode::TowardPositive  ? Intrinsic::ceil
                                   : mode == RoundingMode::TowardNegative  ? Intrinsic::floor
                                                                           : Intrinsic::trunc;
    return saturateReal(call[0].apply(rounding), call.type(), isSigned);
  };
}

Lowering integerToReal(bool isSigned) {
  return [isSigned](Call &call) -> Value * {
    const Expr x = call[0];
    const Expr nearest =
        call(call.CreateCast(isSigned ? Instruction::SIToFP : Instruction::UIToFP, x, call.type()));
    const Expr back = saturateReal(nearest, x.type(), isSigned);
    const Expr overflowed = nearest >= std::ldexp(1.0, static_cast<int>(x.bits()) - isSigned);
    return redirect(call, nearest, (isSigned ? x < back : x.below(back)) | overflowed,
                    ((isSigned ? back < x : back.below(x)) | nearest.is(-HUGE_VAL)) & ~overflowed);
  };
}

Value *lowerRealToReal(Call &call) {
  const Expr nearest = call[0].resized(call.type()), back = nearest.resized(call[0].type());
  return redirect(call, nearest, back > call[0], back < call[0]);
}

Lowering integerToInteger(bool fromSigned, bool toSigned) {
  return [=](Call &call) -> Value * {
    if (fromSigned != toSigned || call.symbol.contains("_sat"))
      return saturate(call[0], fromSigned, call.type(), toSigned);
    return call[0].resized(call.type(), fromSigned);
  };
}

/// The device library's forms pass their operand, and any vector result, by address.
Lowering throughMemory(unsigned count, bool toFloat) {
  return [=](Call &call) -> Value * {
    Type *element = toFloat ? static_cast<Type *>(call.getInt16Ty()) : call.getFloatTy();
    const Expr source = call.load(FixedVectorType::get(element, count), call[0]);
    const Expr result = toFloat ? bfloat16ToFloat(source) : floatToBfloat16(source);
    if (call.size() == 1)
      return result[0];
    call.store(result, call[1]);
    return nullptr;
  };
}

} // namespace

void addConversions(Builtins &builtins) {
  builtins["ConvertFToS"] = realToInteger(true);
  builtins["ConvertFToU"] = realToInteger(false);
  builtins["ConvertSToF"] = integerToReal(true);
  builtins["ConvertUToF"] = integerToReal(false);
  builtins["FConvert"] = lowerRealToReal;
  builtins["SConvert"] = integerToInteger(true, true);
  builtins["UConvert"] = integerToInteger(false, false);
  builtins["SatConvertSToU"] = integerToInteger(true, false);
  builtins["SatConvertUToS"] = integerToInteger(false, true);

  builtins["ConvertFToBF16INTEL"] = [](Call &c) -> Value * { return floatToBfloat16(c[0]); };
  builtins["ConvertBF16ToFINTEL"] = [](Call &c) -> Value * { return bfloat16ToFloat(c[0]); };
  builtins["RoundFToTF32INTEL"] = [](Call &c) -> Value * {
    return roundFloatBits(c[0], 13).as(c.type());
  };
  for (const unsigned count : {0, 1, 2, 3, 4, 8, 16}) {
    const std::string suffix = count == 0 ? "" : "Vec" + std::to_string(count);
    builtins["__devicelib_ConvertFToBF16INTEL" + suffix] =
        throughMemory(std::max(count, 1U), false);
    builtins["__devicelib_ConvertBF16ToFINTEL" + suffix] = throughMemory(std::max(count, 1U), true);
  }
}

} // namespace emu
