#include "compiler/module/describe.h"

#include "compiler/debug/source_names.h"
#include "compiler/esimd/invoke_simd.h"
#include "compiler/image/opaque_types.h"
#include "compiler/lowering/lowering.h"
#include "compiler/module/function_pointers.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace emu {
namespace {

constexpr StringLiteral offsetAttribute = "emu.offset";
/// On a kernel that uses invoke_simd: the sub-group size that its callees are made for, or zero.
constexpr StringLiteral lanesAttribute = "emu.simd-lanes";
/// HostAccessINTEL, in SPV_INTEL_global_variable_host_access and in the extension before it.
constexpr std::array<std::uint64_t, 2> hostAccessDecorations = {6188, 6147};

std::uint32_t metadataNumber(const MDNode *node, unsigned index) {
  if (!node || index >= node->getNumOperands())
    return 0;
  const auto *number = mdconst::dyn_extract<ConstantInt>(node->getOperand(index));
  return number ? number->getZExtValue() : 0;
}

std::uint64_t sizeOf(const llvm::GlobalVariable &variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

/// The functions and variables that these can reach, and the constants on the way.
SetVector<const Constant *> reachableFrom(ArrayRef<const Function *> functions) {
  SetVector<const Constant *> found(functions.begin(), functions.end());
  const auto addOperands = [&](const User &user) {
    for (const Value *operand : user.operands())
      if (isa<GlobalValue, ConstantExpr, ConstantAggregate>(operand))
        found.insert(cast<Constant>(operand));
  };
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (const auto *function = dyn_cast<Function>(found[i]))
      for (const Instruction &instruction : instructions(function))
        addOperands(instruction);
    else
      addOperands(*found[i]);
  }
  return found;
}

std::uint32_t simdLanesOf(const Function &kernel) {
  return kernel.getFnAttributeAsParsedInteger(lanesAttribute);
}

void noteFeatures(const Function &function, KernelInfo &info) {
  const StringRef name = function.getName();
  if (name.contains("__spirv_Atomic") || name.contains("atomic."))
    for (const Type *type : {function.getReturnType(), function.getFunctionType()->params().back()})
      info.usesAtomic64 |= type->getScalarSizeInBits() == 64;
  for (const Instruction &instruction : instructions(function))
    info.usesFp64 |= instruction.getType()->getScalarType()->isDoubleTy();
}

KernelInfo describeKernel(Function &kernel) {
  KernelInfo info;
  info.name = kernel.getName();
  info.parameters = parametersOf(kernel);
  info.hasDebugInfo = kernel.getSubprogram() != nullptr;
  info.pointers = capturedPointersOf(kernel);
  const MDNode *groupSize = kernel.getMetadata("reqd_work_group_size");
  for (unsigned d = 0; groupSize && d < info.requiredGroupSize.size(); ++d)
    info.requiredGroupSize[d] = std::max(metadataNumber(groupSize, d), 1U);
  info.requiredSubGroupSize = metadataNumber(kernel.getMetadata("intel_reqd_sub_group_size"), 0);
  info.staticLocalBytes = declaredSlmBytes(kernel);
  for (const Constant *reached : reachableFrom(&kernel)) {
    if (const auto *function = dyn_cast<Function>(reached)) {
      noteFeatures(*function, info);
      if (const std::optional<std::uint32_t> lanes = invokedLanes(*function))
        kernel.addFnAttr(lanesAttribute, std::to_string(std::max(*lanes, simdLanesOf(kernel))));
    } else if (const auto *variable = dyn_cast<llvm::GlobalVariable>(reached);
               variable && variable->getAddressSpace() == LocalSpace) {
      info.staticLocalBytes += sizeOf(*variable);
    }
  }
  info.subGroupSize = subGroupSizeOf(kernel);
  return info;
}

std::vector<std::string> hostNames(const llvm::GlobalVariable &variable) {
  std::vector<std::string> names;
  if (!variable.hasLocalLinkage())
    names.push_back(variable.getName().str());
  if (const MDNode *decorations = variable.getMetadata("spirv.Decorations"))
    for (const MDOperand &operand : decorations->operands())
      if (const auto *decoration = cast<MDNode>(operand);
          is_contained(hostAccessDecorations, metadataNumber(decoration, 0)))
        for (const MDOperand &field : decoration->operands())
          if (const auto *name = dyn_cast<MDString>(field))
            names.push_back(name->getString().str());
  return names;
}

/// Writes the bytes of an initialiser, and notes the pointers in it.
void writeConstant(const Constant &constant, std::uint64_t at, const DataLayout &layout,
                   Variable &variable, std::vector<Relocation> &relocations) {
  if (constant.isNullValue() || isa<UndefValue>(constant))
    return;
  variable.initialBytes.resize(variable.span.size);
  auto *bytes = reinterpret_cast<std::uint8_t *>(&variable.initialBytes[at]);
  if (const auto *data = dyn_cast<ConstantDataSequential>(&constant)) {
    copy(data->getRawDataValues(), bytes);
  } else if (isa<ConstantInt, ConstantFP>(constant)) {
    const auto *real = dyn_cast<ConstantFP>(&constant);
    StoreIntToMemory(real ? real->getValueAPF().bitcastToAPInt() : constant.getUniqueInteger(),
                     bytes, layout.getTypeStoreSize(constant.getType()));
  } else if (isa<ConstantAggregate>(constant)) {
    auto *structure = dyn_cast<StructType>(constant.getType());
    for (const Use &member : constant.operands()) {
      const unsigned i = member.getOperandNo();
      const std::uint64_t offset = structure
                                       ? layout.getStructLayout(structure)->getElementOffset(i)
                                       : layout.getTypeAllocSize(member->getType()) * i;
      writeConstant(*cast<Constant>(member), at + offset, layout, variable, relocations);
    }
  } else if (is_contained({Instruction::PtrToInt, Instruction::IntToPtr},
                          Operator::getOpcode(&constant)) &&
             layout.getTypeStoreSize(constant.getType()) == sizeof(std::uint64_t)) {
    writeConstant(*cast<Constant>(constant.getOperand(0)), at, layout, variable, relocations);
  } else if (const auto *function = dyn_cast<Function>(constant.stripPointerCasts())) {
    StoreIntToMemory(APInt(64, functionAddress(*function)), bytes, sizeof(std::uint64_t));
  } else if (constant.getType()->isPointerTy()) {
    std::int64_t offset = 0;
    const Value *base = GetPointerBaseWithConstantOffset(&constant, offset, layout);
    if (const auto *target = dyn_cast<llvm::GlobalVariable>(base); target && offsetOf(*target))
      relocations.push_back({variable.span.offset + at, *offsetOf(*target) + offset});
  } else {
    throw std::runtime_error("a global variable has an initialiser that is not supported");
  }
}

void placeVariables(Module &module, ModuleDescription &description) {
  std::vector<const llvm::GlobalVariable *> placed;
  for (llvm::GlobalVariable &variable : module.globals()) {
    const unsigned space = variable.getAddressSpace();
    if (variable.isDeclaration() || variable.getName().starts_with("llvm.") ||
        space == LocalSpace || (space == PrivateSpace && !variable.isConstant()))
      continue;
    const std::uint64_t offset =
        alignTo(description.variableBytes + variableGap,
                std::max(module.getDataLayout().getPreferredAlign(&variable), Align(16)));
    variable.addAttribute(offsetAttribute, std::to_string(offset));
    description.variables.push_back(
        {hostNames(variable), {offset, sizeOf(variable)}, "", sourceNameOf(variable)});
    description.variableBytes = offset + sizeOf(variable);
    placed.push_back(&variable);
  }
  for (auto [variable, entry] : zip(placed, description.variables))
    writeConstant(*variable->getInitializer(), 0, module.getDataLayout(), entry,
                  description.relocations);
}

} // namespace

std::vector<Parameter> parametersOf(const Function &kernel) {
  std::vector<Parameter> parameters;
  for (const llvm::Argument &argument : kernel.args()) {
    Type *type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    const auto size = static_cast<std::uint32_t>(kernel.getDataLayout().getTypeAllocSize(type));
    if (const std::optional<ParameterKind> kind = image::parameterKindOf(type))
      parameters.push_back({*kind, size});
    else if (isBufferSurface(type))
      parameters.push_back({ParameterKind::Pointer, size});
    else if (argument.hasByValAttr() || !type->isPointerTy())
      parameters.push_back({ParameterKind::Value, size});
    else if (type->getPointerAddressSpace() == LocalSpace)
      parameters.push_back({ParameterKind::Local, size});
    else
      parameters.push_back({ParameterKind::Pointer, size});
  }
  return parameters;
}

bool isBufferSurface(const Type *type) {
  return type->isTargetExtTy() && type->getTargetExtName() == "spirv.BufferSurfaceINTEL";
}

bool isEsimd(const Function &kernel) { return kernel.hasFnAttribute("VCFunction"); }

bool invokesSimd(const Function &kernel) { return kernel.hasFnAttribute(lanesAttribute); }

std::uint32_t subGroupSizeOf(const Function &kernel) {
  const std::uint32_t required = metadataNumber(kernel.getMetadata("intel_reqd_sub_group_size"), 0);
  // Larger numbers stand for named sizes, which leave the choice to the device.
  if (required > 0 && required <= maxGroupSize)
    return required;
  if (const std::uint32_t lanes = simdLanesOf(kernel))
    return lanes;
  return isEsimd(kernel) ? 1 : defaultSubGroupSize;
}

std::uint32_t declaredSlmBytes(const Function &kernel) {
  return kernel.getFnAttributeAsParsedInteger("VCSLMSize");
}

std::optional<std::uint64_t> offsetOf(const llvm::GlobalVariable &variable) {
  if (!variable.hasAttribute(offsetAttribute))
    return std::nullopt;
  return std::stoull(variable.getAttribute(offsetAttribute).getValueAsString().str());
}

ModuleDescription describe(Module &module) {
  ModuleDescription description;
  std::vector<const Function *> defined;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    defined.push_back(&function);
    if (!function.hasLocalLinkage())
      description.functions[function.getName().str()] = functionAddress(function);
    if (function.getCallingConv() == CallingConv::SPIR_KERNEL)
      description.kernels.push_back(describeKernel(function));
  }
  placeVariables(module, description);
  markPointerTargets(module);
  // DPC++ leaves tables of virtual functions in modules that never use them.
  const SetVector<const Constant *> used = reachableFrom(defined);
  for (const GlobalValue &value : module.global_values())
    if (value.isDeclaration() &&
        (isa<Function>(value) ? used.contains(&value) : !value.use_empty()) &&
        !isBuiltin(value.getName()))
      description.unresolvedImports.push_back(value.getName().str());
  return description;
}

} // namespace emu
