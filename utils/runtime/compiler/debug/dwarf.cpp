// Each variable gets a slot on the host's stack, which holds its address. The stack outlasts
// pauses.
#include "compiler/debug/debugging.h"
#include "compiler/debug/source_names.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DIBuilder.h>

using namespace llvm;

namespace emu {
namespace {

/// A function, and the call that it was inlined into.
using Frame = std::pair<DISubprogram *, DILocation *>;

/// The function has taken over the kernel's code, and so takes its description. Subroutines pose as
/// inlined into it. Returns null if there is no description.
DISubprogram *adoptSubprogram(Function &function) {
  DISubprogram *own = nullptr;
  DenseMap<const MDNode *, MDNode *> rebuilt;
  for (Instruction &instruction : instructions(function))
    if (const DILocation *location = instruction.getDebugLoc()) {
      DISubprogram *outermost = location->getInlinedAtScope()->getSubprogram();
      own = own ? own : outermost;
      if (outermost != own)
        instruction.setDebugLoc(asInlinedInto(*own, location, rebuilt));
    }
  function.setSubprogram(own);
  return own;
}

/// For each, whether it is the user's.
MapVector<Frame, bool> framesIn(Function &function) {
  MapVector<Frame, bool> frames;
  for (const Instruction &instruction : instructions(function))
    for (const DILocation *at = instruction.getDebugLoc(); at; at = at->getInlinedAt())
      if (const Frame frame{at->getScope()->getSubprogram(), at->getInlinedAt()};
          !frames.contains(frame))
        frames[frame] = !isLibraryCode(*at);
  return frames;
}

class Describer {
public:
  Describer(Kernel &kernel, Function &function)
      : kernel(kernel), function(function), own(adoptSubprogram(function)),
        frames(framesIn(function)), builder(kernel.module),
        entry(kernel, &function.getEntryBlock().front()) {
    entry.SetCurrentDebugLocation({});
  }

  void describe() {
    const std::vector<CallInst *> marks = callsOf(function, Primitive::Debug);
    for (CallInst *mark : marks)
      if (Emitter emit(kernel, mark); primitiveSuffix(*mark) == debug_mark::line)
        emit.CreateStore(emit.getInt8(0), lineSlot, /*isVolatile=*/true);
      else if (own)
        lowerVariable(*mark);
    for (CallInst *mark : marks)
      mark->eraseFromParent();
    if (constexpr unsigned nameOperand = 2; own && own->getName().starts_with("_ZTS"))
      own->replaceOperandWith(nameOperand, MDString::get(function.getContext(), "kernel"));
  }

private:
  void lowerVariable(CallInst &mark) {
    auto *variable = cast_or_null<DIVariable>(mark.getMetadata(debugVariableKind));
    const DILocation *location = mark.getDebugLoc();
    if (!variable || (isa<DILocalVariable>(variable) && !location))
      return;
    Value *operand = mark.getArgOperand(0);
    const Instance instance{variable, location ? location->getInlinedAt() : nullptr};
    // An nd_item has no state, and gdb needs an address to call its methods.
    if (isa<ConstantPointerNull>(operand) && variable->getType() &&
        variable->getType()->getName().starts_with("nd_item<"))
      operand = lineSlot;
    if (isa<ConstantPointerNull>(operand) && !slots.contains(instance) &&
        primitiveSuffix(mark) == debug_mark::address)
      return;
    AllocaInst *&slot = slots[instance];
    if (!slot)
      slot = declare(*variable, location);

    // The location has named the frame. As a line, it would make stepping jump back.
    Emitter emit(kernel, &mark);
    emit.SetCurrentDebugLocation({});
    if (primitiveSuffix(mark) == debug_mark::value) {
      // The optimiser may have narrowed the value.
      const std::uint64_t bits = kernel.layout().getTypeAllocSizeInBits(operand->getType());
      if (bits < variable->getSizeInBits().value_or(0)) {
        operand = Constant::getNullValue(emit.getPtrTy());
      } else {
        AllocaInst *copy = entry.CreateAlloca(operand->getType());
        copy->setAlignment(Align(8));
        emit.CreateAlignedStore(operand, copy, Align(8));
        operand = copy;
      }
    }
    emit.CreateStore(operand, slot);
  }

  AllocaInst *declare(DIVariable &variable, const DILocation *location) {
    AllocaInst *slot = entry.CreateAlloca(entry.getPtrTy());
    Instruction *cleared = entry.CreateStore(Constant::getNullValue(entry.getPtrTy()), slot);
    const auto declareAt = [&](DILocalVariable *local, const DILocation *at) {
      builder.insertDeclare(slot, local, builder.createExpression({dwarf::DW_OP_deref}), at,
                            cleared->getIterator());
    };
    if (auto *local = dyn_cast<DILocalVariable>(&variable)) {
      declareAt(local, location);
      return slot;
    }
    // Its place differs from launch to launch, so each frame sees it as a variable of its own.
    DenseMap<DISubprogram *, DILocalVariable *> bySubprogram;
    for (const auto &[frame, isUsers] : frames) {
      const auto &[subprogram, call] = frame;
      const auto hidesIt = [&](const DINode *node) {
        const auto *other = dyn_cast<DILocalVariable>(node);
        return other && other->getName() == variable.getName();
      };
      if ((!isUsers && variable.getFile()) || any_of(subprogram->getRetainedNodes(), hidesIt))
        continue;
      DILocalVariable *&local = bySubprogram[subprogram];
      if (!local)
        local = builder.createAutoVariable(subprogram, variable.getName(), nullptr, 0,
                                           variable.getType());
      declareAt(local, DILocation::get(function.getContext(), 0, 0, subprogram, call));
    }
    return slot;
  }

  using Instance = std::pair<const DIVariable *, const DILocation *>;

  Kernel &kernel;
  Function &function;
  DISubprogram *const own;
  const MapVector<Frame, bool> frames;
  DIBuilder builder;
  Emitter entry;
  AllocaInst *const lineSlot = entry.CreateAlloca(entry.getInt8Ty());
  std::map<Instance, AllocaInst *> slots;
};

} // namespace

DILocation *asInlinedInto(DISubprogram &caller, const DILocation *location,
                          DenseMap<const MDNode *, MDNode *> &rebuilt) {
  LLVMContext &context = caller.getContext();
  return DILocation::get(context, location->getLine(), location->getColumn(), location->getScope(),
                         DebugLoc::appendInlinedAt(
                             location, DILocation::get(context, 0, 0, &caller), context, rebuilt));
}

void describeForDebugger(Kernel &kernel) {
  if (!kernel.variant.debuggable)
    return;
  Describer(kernel, *kernel.body).describe();
}

} // namespace emu
