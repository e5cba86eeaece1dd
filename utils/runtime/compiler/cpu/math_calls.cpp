// Math functions: the common ones from SLEEF, a register at a time, and the rest from the C
// library.
#include "compiler/cpu/stages.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace emu {
namespace {

struct InstructionSet {
  StringRef target;
  unsigned registerBits;
  /// Each pair gives the same bits, so a result does not depend on how its kernel was compiled.
  StringRef vectorSuffix, scalarSuffix;
};

constexpr InstructionSet instructionSets[] = {{"x86-64-v4", 512, "avx512f", "purecfma"},
                                              {"x86-64-v3", 256, "avx2", "purecfma"},
                                              {"x86-64-v2", 128, "sse4", "purec"}};

/// How SLEEF computes a function for one type.
struct Method {
  StringRef accuracy; ///< Its tag, in tenths of an ulp.
  double limit = 0;   ///< If set, the C library takes the arguments that are not below it in size.
};

/// The faster form is taken where OpenCL's limits leave room for it.
std::optional<Method> sleefMethod(StringRef name, bool isFloat) {
  if (is_contained({"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "tanh"}, name))
    return Method{isFloat ? "u35" : "u10"};
  if (is_contained(
          {"exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "pow", "cbrt", "erf", "atanh"},
          name))
    return Method{"u10"};
  if (is_contained({"sinh", "cosh"}, name))
    return Method{"u10", isFloat ? 88.0 : 709.0};
  if (is_contained({"asinh", "acosh", "log1p"}, name))
    return Method{"u10", isFloat ? 1e18 : 1e150};
  if (name == "erfc")
    return Method{"u15", isFloat ? 8.0 : 25.0};
  if (name == "hypot")
    return Method{"u05", isFloat ? 1e18 : 1e150};
  if (name == "fmod")
    return Method{"", isFloat ? 1e18 : 1e150};
  return std::nullopt;
}

CallInst *callPure(Emitter &emit, const Twine &symbol, Type *result, ArrayRef<Value *> operands) {
  CallInst *call = emit.callExternal(symbol.str(), result, operands);
  call->setDoesNotAccessMemory();
  return call;
}

bool takesFloats(const CallInst &call) {
  return call.getArgOperand(0)->getType()->getScalarType()->isFloatTy();
}

Expr callByElement(Emitter &emit, CallInst &call, const Twine &symbol) {
  return emit.fromElements(call.getType(), [&](int i) {
    const auto operands =
        map_to_vector(call.args(), [&](Value *operand) -> Value * { return emit(operand)[i]; });
    return callPure(emit, symbol, call.getType()->getScalarType(), operands);
  });
}

Expr callSleef(Emitter &emit, CallInst &call, StringRef accuracy, const InstructionSet &set) {
  const unsigned count = elementCount(call.getType());
  const unsigned lanes = count == 1 ? 1 : set.registerBits / call.getType()->getScalarSizeInBits();
  const std::string symbol =
      ("Sleef_" + primitiveSuffix(call) + (takesFloats(call) ? "f" : "d") + Twine(lanes) + "_" +
       accuracy + (lanes == 1 ? set.scalarSuffix : set.vectorSuffix))
          .str();
  if (lanes == 1)
    return callByElement(emit, call, symbol);
  SmallVector<Value *> parts;
  for (unsigned first = 0; first < count; first += lanes) {
    SmallVector<int> indices;
    for (unsigned i = first; i < first + lanes; ++i)
      indices.push_back(std::min(i, count - 1));
    const auto operands = map_to_vector(
        call.args(), [&](Value *operand) { return emit.CreateShuffleVector(operand, indices); });
    parts.push_back(callPure(emit, symbol, operands[0]->getType(), operands));
  }
  return emit(
      emit.CreateShuffleVector(parts.size() == 1 ? parts[0] : concatenateVectors(emit, parts),
                               createSequentialMask(0, count, 0)));
}

Value *callMath(Emitter &emit, CallInst &call, const InstructionSet &set) {
  const auto fromLibrary = [&] {
    return callByElement(emit, call, primitiveSuffix(call) + (takesFloats(call) ? "f" : ""));
  };
  const std::optional<Method> method = sleefMethod(primitiveSuffix(call), takesFloats(call));
  if (!method)
    return fromLibrary();
  const Expr result = callSleef(emit, call, method->accuracy, set);
  if (method->limit == 0)
    return result;
  const auto sizeOf = [&](unsigned i) {
    return emit(call.getArgOperand(i)).apply(Intrinsic::fabs);
  };
  Expr suits = sizeOf(0) < method->limit;
  // It is the ratio of two arguments that must not be extreme.
  if (call.arg_size() == 2)
    suits = suits & (sizeOf(1) < method->limit) & (sizeOf(1) > 1 / method->limit);
  const Expr unsuited =
      emit(emit.CreateFreeze(~suits)).as(emit.getIntNTy(elementCount(suits.type())));
  return emit.rarelyOr(
      unsuited.isNot(0), [&] { return suits.choose(result, fromLibrary()); },
      [&] { return result; });
}

} // namespace

void lowerMathCalls(Kernel &kernel) {
  const InstructionSet &set = *find_if(
      instructionSets, [&](const InstructionSet &s) { return s.target == kernel.variant.target; });
  for (CallInst *call : callsOf(*kernel.body, Primitive::Math)) {
    Emitter emit(kernel, call);
    replace(call, callMath(emit, *call, set));
  }
}

} // namespace emu
