#include "kernel_checks/uninitialised/compiler/regions.h"

#include "compiler/primitives.h"
#include "compiler/roots.h"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace emu::uninitialised {
namespace {

bool escapes(AllocaInst &variable) {
  SmallSetVector<Instruction *, 8> derived;
  derived.insert(&variable);
  for (std::size_t i = 0; i < derived.size(); ++i)
    for (Use &use : derived[i]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<ICmpInst>(user) ||
          is_contained({Primitive::Access, Primitive::Debug}, primitiveOf(user)) ||
          is_contained(accessedPointers(*user), &use))
        continue;
      if (!isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user) ||
          rootOf(user) != &variable)
        return true;
      derived.insert(user);
    }
  return false;
}

} // namespace

Regions::Regions(Kernel &kernel) : kernel(kernel) {
  std::uint64_t bytes = 0;
  const std::vector<AllocaInst *> all = allOf<AllocaInst>(*kernel.body);
  for (const AllocaInst *variable : all)
    bytes += *variable->getAllocationSize(kernel.layout());
  // Shadows must not push a kernel past the limit.
  for (AllocaInst *variable : all)
    if (const std::uint64_t size = *variable->getAllocationSize(kernel.layout());
        bytes + size <= maxPrivateBytes / 2 && !escapes(*variable)) {
      variables.insert(variable);
      bytes += size;
    }
  for (Instruction &instruction : instructions(*kernel.body))
    for (const Use *pointer : accessedPointers(instruction))
      if (!regions.contains(*pointer))
        regions[*pointer] = classify(*pointer);
}

Region Regions::classify(Value *pointer) const {
  Value *root = rootOf(pointer);
  if (root && primitiveOf(root) == Primitive::LocalMemory)
    return {Region::Scratch};
  while (root && primitiveOf(root) == Primitive::Object)
    root = rootOf(cast<CallInst>(root)->getArgOperand(0));
  if (pointer->getType()->getPointerAddressSpace() == LocalSpace ||
      (root && primitiveOf(root) == Primitive::LocalMemory))
    return {Region::Local};
  if (!root || isa<Constant>(root))
    return {Region::Unknown, pointer};
  if (isOnStack(root))
    return {Region::Stack};
  if (variables.contains(root))
    return {Region::Variable, root};
  if (isa<AllocaInst>(root) || primitiveOf(root))
    return {};
  const std::optional<std::uint64_t> offset = argumentOffsetOf(root);
  if (!offset || *offset % sizeof(std::uint64_t) != 0)
    return {Region::Unknown, root};
  // The header points to the program's variables, which start as zeros.
  if (*offset < sizeof(LaunchHeader) || kernel.variant.deviceArguments == DeviceArguments::None)
    return {};
  return {Region::Argument, root, static_cast<std::uint32_t>(*offset)};
}

} // namespace emu::uninitialised
