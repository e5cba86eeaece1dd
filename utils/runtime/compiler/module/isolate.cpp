#include "compiler/module/isolate.h"

#include "compiler/debug/source_names.h"
#include "compiler/emitter.h"
#include "compiler/module/describe.h"
#include "compiler/module/function_pointers.h"
#include "compiler/module/inliner.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace emu {
namespace {

/// Beside ESIMD code a local pointer is an offset, as it is on Intel's GPUs.
Value *localPointer(Emitter &emit, Value *offset) {
  PointerType *type = emit.getPtrTy(LocalSpace);
  if (emit.kernel.hasEsimd)
    return emit.CreateIntToPtr(offset, type);
  return emit.primitive(Primitive::Object, type, {emit.offsetPointer(emit.localMemory(), offset)});
}

std::vector<Value *> readArguments(Emitter &emit, const Function &kernel) {
  const std::vector<Parameter> parameters = parametersOf(kernel);
  const std::vector<std::uint32_t> offsets = argumentOffsets(parameters);
  emit.kernel.argumentBytes = offsets.back();
  const Expr block = emit.primitive(Primitive::Arguments, emit.getPtrTy());
  std::vector<Value *> values;
  for (const llvm::Argument &argument : kernel.args()) {
    const unsigned i = argument.getArgNo();
    const Expr slot = emit.offsetPointer(block, emit.int64(offsets[i]));
    const Align alignment = commonAlignment(Align(8), offsets[i]);
    if (argument.hasByValAttr()) {
      AllocaInst *copy = emit.variable(argument.getParamByValType());
      copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
      emit.CreateMemCpy(copy, copy->getAlign(), slot, alignment, parameters[i].size);
      values.push_back(emit.CreateAddrSpaceCast(copy, argument.getType()));
    } else if (parameters[i].kind == ParameterKind::Local) {
      values.push_back(localPointer(emit, emit.load(emit.getInt64Ty(), slot)));
    } else if (argument.getType()->isTargetExtTy() && !isBufferSurface(argument.getType())) {
      throw Unsupported("a parameter of type " + argument.getType()->getTargetExtName());
    } else {
      values.push_back(emit.CreateAlignedLoad(argument.getType(), slot, alignment));
    }
  }
  return values;
}

Value *placeOf(Emitter &emit, llvm::GlobalVariable &variable) {
  Type *type = variable.getValueType();
  const DataLayout &layout = emit.kernel.layout();
  if (variable.getAddressSpace() == LocalSpace)
    return localPointer(
        emit, emit.int64(emit.kernel.addLocalVariable(layout.getTypeAllocSize(type),
                                                      layout.getPreferredAlign(&variable).value(),
                                                      sourceNameOf(variable))));
  if (variable.isDeclaration())
    throw Unsupported("the variable " + demangle(variable.getName()) + ", which no module defines");
  if (const std::optional<std::uint64_t> offset = offsetOf(variable)) {
    static_assert(offsetof(LaunchHeader, variables) == 0);
    const Expr base =
        emit.load(emit.getPtrTy(), emit.primitive(Primitive::Arguments, emit.getPtrTy()));
    return emit.primitive(Primitive::Object, variable.getType(),
                          {emit.offsetPointer(base, emit.int64(*offset))});
  }
  AllocaInst *copy = emit.variableWith(variable.getInitializer());
  copy->setAlignment(std::max(copy->getAlign(), variable.getAlign().valueOrOne()));
  return copy;
}

/// A cast there and back would be folded away, and its promise with it.
void keepUsmPromises(Kernel &kernel) {
  for (AddrSpaceCastInst *cast : allOf<AddrSpaceCastInst>(*kernel.body))
    if (is_contained({DeviceOnlySpace, HostOnlySpace}, cast->getDestAddressSpace())) {
      Emitter emit(kernel, cast);
      replace(cast, emit.primitive(Primitive::Object, cast->getType(), {cast->getOperand(0)}));
    }
}

} // namespace

void isolate(Kernel &kernel, StringRef name) {
  Module &module = kernel.module;
  Function *original = module.getFunction(name);
  cantFail(original->materialize());
  kernel.code.esimd = isEsimd(*original);
  kernel.hasEsimd = kernel.code.esimd || invokesSimd(*original);
  kernel.code.subGroupSize = subGroupSizeOf(*original);
  if (!has_single_bit(kernel.code.subGroupSize) || kernel.code.subGroupSize > 32)
    throw Unsupported("sub-groups of " + Twine(kernel.code.subGroupSize));
  if (const std::uint32_t slmBytes = declaredSlmBytes(*original))
    kernel.addLocalVariable(slmBytes, 1);

  LLVMContext &context = module.getContext();
  kernel.body = Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                                 GlobalValue::ExternalLinkage, "emu_body", module);
  kernel.body->addFnAttr(Attribute::NullPointerIsValid);
  Emitter emit(kernel, ReturnInst::Create(context, BasicBlock::Create(context, "", kernel.body)));
  const std::vector<Value *> arguments = readArguments(emit, *original);
  // The copies are made already.
  for (llvm::Argument &argument : original->args())
    argument.removeAttr(Attribute::ByVal);
  emit.CreateCall(original, arguments);
  inlineCalls(kernel);
  // Only now is the user's line known.
  for (CallInst *stop : callsOf(*kernel.body, Primitive::Stop))
    stop->setArgOperand(0, Emitter(kernel, stop).newSite(SiteKind::Other));
  keepUsmPromises(kernel);

  for (Function &function : module)
    if (&function != kernel.body && !function.isDeclaration())
      function.deleteBody();
  bindFunctions(module);
}

void bindVariables(Kernel &kernel) {
  std::vector<Constant *> variables;
  for (llvm::GlobalVariable &variable : kernel.module.globals())
    variables.push_back(&variable);
  convertUsersOfConstantsToInstructions(variables, kernel.body);

  Emitter emit(kernel, &kernel.body->getEntryBlock().front());
  const auto inBody = [](const Use &use) { return isa<Instruction>(use.getUser()); };
  for (llvm::GlobalVariable &variable : kernel.module.globals())
    if (any_of(variable.uses(), inBody))
      variable.replaceUsesWithIf(placeOf(emit, variable), inBody);

  for (llvm::GlobalVariable &variable : kernel.module.globals())
    variable.setInitializer(nullptr);
  for (llvm::GlobalVariable &variable : make_early_inc_range(kernel.module.globals())) {
    variable.removeDeadConstantUsers();
    if (!variable.use_empty())
      throw Unsupported("a private variable that is initialised with the address of " +
                        demangle(variable.getName()));
    variable.eraseFromParent();
  }
}

} // namespace emu
