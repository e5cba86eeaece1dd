#include "compiler/cpu/check_pass.h"

#include "compiler/cpu/context.h"
#include "compiler/cpu/stages.h"

using namespace llvm;

namespace emu {

// The suffix of a Check is the check's id as a digit, then its action.

const CheckPass &passOf(const CallInst &check) {
  const auto id = static_cast<CheckId>(primitiveSuffix(check)[0] - '0');
  return **find_if(checkPasses(), [&](const CheckPass *pass) { return pass->id == id; });
}

char actionOf(const CallInst &check) { return primitiveSuffix(check)[1]; }

CallInst *emitCheck(Emitter &emit, CheckId id, Type *result, ArrayRef<Value *> operands,
                    char action) {
  return emitPrimitive(emit, Primitive::Check, result, operands,
                       std::to_string(static_cast<unsigned>(id)) + action);
}

Expr callHook(Emitter &emit, StringRef name, Type *result, ArrayRef<Value *> operands) {
  return emit.primitive(Primitive::Hook, result, operands, name);
}

Expr askHook(Emitter &emit, StringRef name, Type *result, ArrayRef<Value *> operands) {
  return emit.primitive(Primitive::Question, result, operands, name);
}

void failUnless(Emitter &emit, StringRef name, ArrayRef<Value *> operands) {
  emit.onlyIf(callHook(emit, name, emit.getInt8Ty(), operands).is(0), [&] {
    Instruction *end = &*emit.GetInsertPoint();
    emit.CreateRet(emit.getFalse());
    end->eraseFromParent();
  });
}

Expr checkState(Emitter &emit, CheckId id) {
  return contextPointer(emit, offsetof(GroupContext, checkStates) +
                                  sizeof(void *) * static_cast<unsigned>(id));
}

void showToChecks(Kernel &kernel, Function &function) {
  for (const CheckPass *pass : checkPasses())
    if (kernel.variant.has(pass->id) && pass->beforeInlining)
      pass->beforeInlining(kernel, function);
}

void prepareChecks(Kernel &kernel) {
  for (const CheckPass *pass : checkPasses())
    if (kernel.variant.has(pass->id) && pass->prepare)
      pass->prepare(kernel);
}

void insertChecks(Kernel &kernel, const Marks &marks) {
  for (const CheckPass *pass : checkPasses())
    if (kernel.variant.has(pass->id) && pass->instrument)
      pass->instrument(kernel, marks);
}

void dropProvenChecks(Kernel &kernel) {
  for (CallInst *check : callsOf(*kernel.body, Primitive::Check))
    if (const CheckPass &pass = passOf(*check); pass.isProven && pass.isProven(kernel, *check))
      check->eraseFromParent();
}

} // namespace emu
