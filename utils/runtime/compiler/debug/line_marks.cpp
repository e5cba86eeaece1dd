// A mark before each of the user's lines gives it code, and keeps other code from moving across.
#include "compiler/debug/debugging.h"
#include "compiler/debug/source_names.h"
#include "compiler/module/describe.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {
namespace {

class LineMarker {
public:
  LineMarker(Kernel &kernel, Function &function)
      : kernel(kernel), showsVectors(isEsimd(function)) {}

  void markBlock(BasicBlock &block) {
    line = nullptr;
    for (Instruction &instruction : block) {
      if (isa<PHINode, AllocaInst>(instruction))
        continue;
      // A variable gets its undefined value when its function begins, and not on its own line.
      if (primitiveOf(&instruction) == Primitive::Undefined) {
        for (User *user : instruction.users())
          if (isa<StoreInst, MemSetInst>(user))
            cast<Instruction>(user)->setDebugLoc({});
        continue;
      }
      // Of a line that the optimiser has folded away, only the values in its callees are left.
      SmallVector<std::pair<const DILocation *, Value *>> steps;
      for (const DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
        if (showsVectors && isLibraryCode(*record.getDebugLoc()) && !record.hasArgList())
          steps.emplace_back(record.getDebugLoc(), record.getValue());
      steps.emplace_back(instruction.getDebugLoc(), &instruction);
      for (const auto &[location, value] : steps)
        step(instruction, location, value);
    }
    showLastVector(*block.getTerminator());
  }

private:
  void step(Instruction &position, const DILocation *location, Value *value) {
    while (location && isLibraryCode(*location))
      location = location->getInlinedAt();
    if (!location || location->getLine() == 0)
      return;
    if (!line || line->getLine() != location->getLine() ||
        line->getInlinedAt() != location->getInlinedAt()) {
      showLastVector(position);
      Emitter emit(kernel, &position);
      // Code that a check adds after an instruction takes the location of the next one. The first
      // mark keeps such code from beginning the new line early.
      for (const DILocation *at : {static_cast<const DILocation *>(nullptr), line = location}) {
        emit.SetCurrentDebugLocation(at);
        emit.primitive(Primitive::Debug, emit.getVoidTy(), {}, debug_mark::line);
      }
    }
    if (showsVectors && value && !isa<UndefValue>(value) && value->getType()->isVectorTy() &&
        value->getType()->getScalarSizeInBits() >= 8)
      lastVector = value;
  }

  /// DPC++ drops the debug information of simd variables, even at -O0. This stands in for them.
  void showLastVector(Instruction &position) {
    Value *vector = std::exchange(lastVector, nullptr);
    if (!vector)
      return;
    DISubprogram *scope = line->getScope()->getSubprogram();
    auto &[type, variable] = variables[{scope, line->getLine()}];
    if (!variable) {
      type = vector->getType();
      const std::uint64_t bits = type->getScalarSizeInBits(), count = elementCount(type);
      DIBuilder builder(kernel.module);
      DIType *element = type->isFPOrFPVectorTy()
                            ? builder.createBasicType(bits == 16   ? "_Float16"
                                                      : bits == 32 ? "float"
                                                                   : "double",
                                                      bits, dwarf::DW_ATE_float)
                            : builder.createBasicType(("int" + Twine(bits) + "_t").str(), bits,
                                                      dwarf::DW_ATE_signed);
      variable = builder.createAutoVariable(
          scope, ("__line_" + Twine(line->getLine())).str(), line->getFile(), line->getLine(),
          builder.createVectorType(
              bits * count, 0, element,
              builder.getOrCreateArray(builder.getOrCreateSubrange(0, count))));
    }
    Emitter emit(kernel, &position);
    emit.SetCurrentDebugLocation(line);
    if (type == vector->getType())
      emitVariableMark(emit, debug_mark::value, vector, variable);
  }

  Kernel &kernel;
  const bool showsVectors;
  const DILocation *line = nullptr;
  Value *lastVector = nullptr;
  std::map<std::pair<const DISubprogram *, unsigned>, std::pair<Type *, DILocalVariable *>>
      variables;
};

} // namespace

void markLines(Kernel &kernel, Function &function) {
  LineMarker marker(kernel, function);
  for (BasicBlock &block : function)
    marker.markBlock(block);
}

} // namespace emu
