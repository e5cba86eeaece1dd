#include "compiler/module/isolate.h"

#include "compiler/cpu/stages.h"
#include "compiler/emitter.h"
#include "compiler/esimd/table.h"
#include "compiler/lowering/lowering.h"
#include "compiler/module/describe.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace emu {
namespace {

/// Far above any real kernel. Without it, calls that double at each level would never end.
constexpr unsigned maxInstructions = 4'000'000;

/// Drops what the source promised the optimiser. A faulty program breaks such promises, and should
/// then get a finding, not arbitrary behaviour.
void forgetPromises(Function &function) {
  for (llvm::Argument &argument : function.args())
    function.removeParamAttrs(
        argument.getArgNo(),
        AttributeMask().addAttribute(Attribute::NoAlias).addAttribute(Attribute::Dereferenceable));
  for (Instruction *instruction : allOf(function)) {
    instruction->dropDbgRecords();
    if (FastMathFlags kept; isa<FPMathOperator>(instruction)) {
      kept.setAllowContract(instruction->hasAllowContract());
      instruction->copyFastMathFlags(kept);
    }
    if (const auto *intrinsic = dyn_cast<IntrinsicInst>(instruction);
        intrinsic && intrinsic->isAssumeLikeIntrinsic()) {
      const bool passesOn = intrinsic->getIntrinsicID() == Intrinsic::ptr_annotation;
      replace(instruction,
              passesOn ? intrinsic->getArgOperand(0) : PoisonValue::get(intrinsic->getType()));
    }
  }
}

class Inliner {
public:
  explicit Inliner(Kernel &kernel) : kernel(kernel) {}

  /// Callees first, so that each is simplified once and not at every call.
  void flatten(Function &function) {
    const auto [entry, isNew] = finished.try_emplace(&function, false);
    if (!isNew && !entry->second)
      throw Unsupported("recursion, in " + demangle(function.getName()));
    if (!isNew)
      return;
    cantFail(function.materialize());
    for (Instruction &instruction : instructions(function))
      instruction.dropUnknownNonDebugMetadata();
    if (&function != kernel.body)
      showToChecks(kernel, function);
    forgetPromises(function);
    promoteVariables(function);
    unsigned size = function.getInstructionCount();
    for (CallInst *call : allOf<CallInst>(function)) {
      auto *callee = dyn_cast<Function>(call->getCalledOperand());
      if (!callee)
        throw Unsupported(call->isInlineAsm() ? "inline assembly" : "a call through a pointer");
      if (callee->isDeclaration() || overridesDefinition(callee->getName()))
        continue;
      flatten(*callee);
      if ((size += callee->getInstructionCount()) > maxInstructions)
        throw Unsupported("more than " + Twine(maxInstructions) + " instructions once inlined");
      InlineFunctionInfo unused;
      const InlineResult result = InlineFunction(*call, unused, /*MergeAttributes=*/false, nullptr,
                                                 /*InsertLifetime=*/false);
      if (!result.isSuccess())
        throw Unsupported("a call of " + demangle(callee->getName()) +
                          " that cannot be inlined: " + result.getFailureReason());
    }
    loopOverLanes(function);
    finished[&function] = true;
  }

private:
  /// At -O0 a variable is reached through a cast to the generic space, which hides it from mem2reg.
  static void bypass(AddrSpaceCastInst &cast) {
    for (Use &use : make_early_inc_range(cast.uses()))
      if (auto *access = llvm::cast<Instruction>(use.getUser());
          isa<LoadInst, StoreInst>(access) && accessedPointers(*access)[0] == &use)
        use.set(cast.getPointerOperand());
    if (cast.use_empty())
      cast.eraseFromParent();
  }

  static void promoteVariables(Function &function) {
    std::vector<AllocaInst *> variables = allOf<AllocaInst>(function);
    for (AllocaInst *variable : variables)
      for (User *user : to_vector(variable->users()))
        if (auto *cast = dyn_cast<AddrSpaceCastInst>(user))
          bypass(*cast);
    std::erase_if(variables, [](const AllocaInst *v) { return !isAllocaPromotable(v); });
    if (DominatorTree dominators; !variables.empty()) {
      dominators.recalculate(function);
      PromoteMemToReg(variables, dominators);
    }
  }

  Kernel &kernel;
  std::map<const Function *, bool> finished;
};

/// In ESIMD kernels a local pointer is an offset, as it is on Intel's GPUs.
Value *localPointer(Emitter &emit, Value *offset) {
  PointerType *type = emit.getPtrTy(LocalSpace);
  if (emit.kernel.code.esimd)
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
        emit, emit.int64(emit.kernel.addLocalVariable(
                  layout.getTypeAllocSize(type), layout.getPreferredAlign(&variable).value())));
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
  Inliner(kernel).flatten(*kernel.body);
  keepUsmPromises(kernel);

  for (Function &function : module)
    if (&function != kernel.body && !function.isDeclaration())
      function.deleteBody();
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
