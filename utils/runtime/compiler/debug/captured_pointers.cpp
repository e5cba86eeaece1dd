// Finds the source's names for the pointers that a kernel is given.
#include "compiler/debug/source_names.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugProgramInstruction.h>

using namespace llvm;

namespace emu {
namespace {

const DIType *withoutAliases(const DIType *type) {
  const auto *derived = dyn_cast_or_null<DIDerivedType>(type);
  return derived && is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                                  dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type},
                                 derived->getTag())
             ? withoutAliases(derived->getBaseType())
             : type;
}

std::uint64_t bytesOf(const DIType *type) {
  type = withoutAliases(type);
  if (type && type->getTag() == dwarf::DW_TAG_pointer_type)
    return sizeof(std::uint64_t);
  return type ? type->getSizeInBits() / 8 : 0;
}

/// `at` names the value and gives its place. The members of the libraries' types add no name.
void addPointers(const DIType *type, const CapturedPointer &at, std::vector<CapturedPointer> &all) {
  type = withoutAliases(type);
  if (type && type->getTag() == dwarf::DW_TAG_pointer_type && !at.name.empty())
    all.push_back(at);
  const auto *composite = dyn_cast_or_null<DICompositeType>(type);
  if (!composite)
    return;
  const auto add = [&](const DIType *part, std::uint64_t offset, const Twine &name) {
    addPointers(part, {at.parameter, at.offset + static_cast<std::uint32_t>(offset), name.str()},
                all);
  };
  if (composite->getTag() == dwarf::DW_TAG_array_type) {
    const std::uint64_t step = bytesOf(composite->getBaseType());
    for (std::uint64_t i = 0; step > 0 && i < bytesOf(composite) / step; ++i)
      add(composite->getBaseType(), i * step, at.name + "[" + Twine(i) + "]");
    return;
  }
  const bool isLambda = composite->getName().empty();
  const bool isLibrary =
      isLibrarySource((composite->getDirectory() + "/" + composite->getFilename()).str());
  for (const DINode *element : composite->getElements())
    if (const auto *member = dyn_cast<DIDerivedType>(element); member && !member->isStaticMember())
      add(member->getBaseType(), member->getOffsetInBits() / 8,
          isLibrary || member->getName().empty() ? at.name
          : isLambda || at.name.empty()          ? member->getName().str()
                                                 : at.name + "." + member->getName().str());
}

/// The optimiser drops unused parameters, and leaves their descriptions.
const DILocalVariable *descriptionOf(const llvm::Argument &parameter) {
  const Function &kernel = *parameter.getParent();
  SmallVector<const DILocalVariable *> described;
  for (const DINode *node : kernel.getSubprogram()->getRetainedNodes())
    if (const auto *variable = dyn_cast<DILocalVariable>(node); variable && variable->getArg())
      described.push_back(variable);
  for (const Instruction &instruction : kernel.getEntryBlock())
    for (const DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
      if (!record.hasArgList() && record.getValue() == &parameter &&
          is_contained(described, record.getVariable()))
        return record.getVariable();
  const bool allRemain = described.size() == kernel.arg_size();
  erase_if(described, [&](const DILocalVariable *variable) {
    if (allRemain)
      return variable->getArg() != parameter.getArgNo() + 1;
    return !parameter.hasByValAttr() ||
           !isa_and_nonnull<DICompositeType>(withoutAliases(variable->getType())) ||
           bytesOf(variable->getType()) !=
               kernel.getDataLayout().getTypeAllocSize(parameter.getParamByValType());
  });
  return described.size() == 1 ? described.front() : nullptr;
}

/// The type of the member with this name and size, in the type or in a member of it.
const DIType *findMember(const DIType *type, StringRef name, std::uint64_t bytes) {
  const auto *composite = dyn_cast_or_null<DICompositeType>(withoutAliases(type));
  for (const DINode *element : composite ? composite->getElements() : DINodeArray())
    if (const auto *member = dyn_cast<DIDerivedType>(element);
        member && !member->isStaticMember()) {
      if (member->getName() == name && bytesOf(member->getBaseType()) == bytes)
        return member->getBaseType();
      if (const DIType *deeper = findMember(member->getBaseType(), name, bytes))
        return deeper;
    }
  return nullptr;
}

/// A structure with pointers is passed as a generated twin, whose members are not described. The
/// function object has the original.
const DIType *originalType(const Function &kernel, const DIType *type, StringRef name) {
  if (!type || !type->isForwardDecl())
    return type;
  SmallSetVector<const DIType *, 8> holders;
  for (const DINode *node : kernel.getSubprogram()->getRetainedNodes())
    if (const auto *variable = dyn_cast<DILocalVariable>(node))
      holders.insert(variable->getType());
  for (const Instruction &instruction : instructions(kernel))
    for (const DILocation *at = instruction.getDebugLoc(); at; at = at->getInlinedAt())
      holders.insert(dyn_cast_or_null<DIType>(at->getScope()->getSubprogram()->getScope()));
  for (const DIType *holder : holders)
    if (const DIType *original = findMember(holder, name, bytesOf(type)))
      return original;
  return type;
}

} // namespace

std::vector<CapturedPointer> capturedPointersOf(const Function &kernel) {
  std::vector<CapturedPointer> pointers;
  if (!kernel.getSubprogram())
    return pointers;
  for (const llvm::Argument &parameter : kernel.args())
    if (const DILocalVariable *variable = descriptionOf(parameter)) {
      StringRef name = variable->getName();
      name.consume_front(capturePrefix);
      const bool isFunctionObject = is_contained({"KernelFunc", "_sycl_functor"}, name);
      addPointers(originalType(kernel, variable->getType(), name),
                  {parameter.getArgNo(), 0, isFunctionObject ? "" : name.str()}, pointers);
    }
  return pointers;
}

} // namespace emu
