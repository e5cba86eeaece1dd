#include "compiler/primitives.h"

#include "compiler/kernel.h"

using namespace llvm;

namespace emu {
namespace {

constexpr StringLiteral prefix = "emu.";

void describeEffects(Function &function, Primitive primitive) {
  function.setDoesNotThrow();
  // Merging two calls would make their sites a variable.
  function.addFnAttr(Attribute::NoMerge);
  // A check may end the thread, so no access is moved above it.
  if (!is_contained({Primitive::Check, Primitive::CheckArrival, Primitive::Stop, Primitive::Call},
                    primitive))
    function.setWillReturn();
  switch (primitive) {
  case Primitive::Barrier:
  case Primitive::SubGroupBarrier:
  case Primitive::Pause:
  case Primitive::Call:
    function.setConvergent();
    break;
  case Primitive::Shuffle:
  case Primitive::Ballot:
    function.setConvergent();
    function.setOnlyAccessesInaccessibleMemory();
    break;
  case Primitive::Clock:
  case Primitive::Sync:
  case Primitive::Access:
  case Primitive::Hold:
  case Primitive::Check:
  case Primitive::CheckArrival:
  case Primitive::Stop:
  case Primitive::StackVariable:
  case Primitive::FrameOffset:
    function.setOnlyAccessesInaccessibleMemory();
    break;
  case Primitive::Routine:
  case Primitive::Enter:
  case Primitive::Return:
  case Primitive::Debug:
  case Primitive::Hook:
  case Primitive::Print:
  case Primitive::FailAssertion:
    break;
  default:
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
  }
}

} // namespace

CallInst *emitPrimitive(IRBuilderBase &builder, Primitive primitive, Type *result,
                        ArrayRef<Value *> operands, StringRef suffix) {
  SmallVector<Type *> types;
  for (const Value *operand : operands)
    types.push_back(operand->getType());
  FunctionType *type = FunctionType::get(result, types, false);
  // The name is "emu.NUMBER.SUFFIX.TYPE".
  std::string name = (prefix + Twine(static_cast<unsigned>(primitive)) + "." + suffix + ".").str();
  raw_string_ostream(name) << *type;
  Module &module = *builder.GetInsertBlock()->getModule();
  Function *function = module.getFunction(name);
  if (!function) {
    function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
    describeEffects(*function, primitive);
  }
  return builder.CreateCall(function, operands);
}

std::optional<Primitive> primitiveOf(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  StringRef name = call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
  unsigned number = 0;
  if (!name.consume_front(prefix) || name.consumeInteger(10, number))
    return std::nullopt;
  return static_cast<Primitive>(number);
}

StringRef primitiveSuffix(const CallInst &call) {
  const StringRef name = call.getCalledFunction()->getName().drop_front(prefix.size());
  return name.split('.').second.split('.').first;
}

std::vector<CallInst *> callsOf(Function &function, Primitive primitive) {
  std::vector<CallInst *> calls = allOf<CallInst>(function);
  std::erase_if(calls, [&](const CallInst *call) { return primitiveOf(call) != primitive; });
  return calls;
}

} // namespace emu
