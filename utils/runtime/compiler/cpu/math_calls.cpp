// Math functions: the common ones from SLEEF, a register at a time, and the rest from the C
// library.
#include "compiler/cpu/stages.h"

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

/// SLEEF's accuracy tag, in tenths of an ulp, or nothing for a function of the C library. The
/// faster one is taken where OpenCL's limits leave room for it.
StringRef sleefAccuracy(StringRef name, bool isFloat) {
  if (is_contained({"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "tanh"}, name))
    return isFloat ? "u35" : "u10";
  if (is_contained({"exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "pow", "cbrt", "erf"},
                   name))
    return "u10";
  return "";
}

Value *callMath(Emitter &emit, CallInst &call, const InstructionSet &set) {
  const StringRef name = primitiveSuffix(call);
  Type *element = call.getArgOperand(0)->getType()->getScalarType();
  const StringRef accuracy = sleefAccuracy(name, element->isFloatTy());
  const unsigned count = elementCount(call.getType());
  const unsigned lanes =
      count == 1 || accuracy.empty() ? 1 : set.registerBits / element->getScalarSizeInBits();
  const std::string symbol =
      accuracy.empty() ? (name + (element->isFloatTy() ? "f" : "")).str()
                       : ("Sleef_" + name + (element->isFloatTy() ? "f" : "d") + Twine(lanes) +
                          "_" + accuracy + (lanes == 1 ? set.scalarSuffix : set.vectorSuffix))
                             .str();
  const auto part = [&](unsigned first) {
    SmallVector<int> indices;
    for (unsigned i = first; i < first + lanes; ++i)
      indices.push_back(std::min(i, count - 1));
    SmallVector<Value *> operands;
    for (Value *operand : call.args())
      operands.push_back(lanes == 1 ? &*emit(operand)[first]
                                    : emit.CreateShuffleVector(operand, indices));
    CallInst *result = emit.callExternal(
        symbol, lanes == 1 ? call.getType()->getScalarType() : operands[0]->getType(), operands);
    result->setDoesNotAccessMemory();
    return result;
  };
  if (lanes == 1)
    return emit.fromElements(call.getType(), part);
  SmallVector<Value *> parts;
  for (unsigned first = 0; first < count; first += lanes)
    parts.push_back(part(first));
  return emit.CreateShuffleVector(parts.size() == 1 ? parts[0] : concatenateVectors(emit, parts),
                                  createSequentialMask(0, count, 0));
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
