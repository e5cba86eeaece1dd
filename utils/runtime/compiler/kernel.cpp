#include "compiler/kernel.h"

#include "compiler/debug/source_names.h"
#include "compiler/primitives.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace emu {
namespace {

std::uint32_t reserveLocal(KernelCode &code, std::uint64_t size, std::uint64_t alignment) {
  const std::uint64_t offset = alignUp(code.localBytes, alignment);
  if (size > maxLocalBytes)
    throw Unsupported(Twine(size) + " bytes of local memory; the limit is " + Twine(maxLocalBytes));
  code.localBytes = offset + size + variableGap;
  return offset;
}

} // namespace

std::uint32_t Kernel::addSite(Site site, const DebugLoc &at) {
  site.frames = framesOf(at);
  site.line = sourceLineOf(site.frames);
  siteLocations.resize(code.sites.size());
  siteLocations.push_back(at);
  code.sites.push_back(std::move(site));
  return code.sites.size() - 1;
}

std::uint32_t Kernel::addLocalVariable(std::uint64_t size, std::uint64_t alignment,
                                       std::string name) {
  const std::uint32_t offset = reserveLocal(code, size, std::max<std::uint64_t>(alignment, 64));
  code.localVariables.push_back({offset, size});
  code.localNames.push_back(std::move(name));
  return offset;
}

std::uint32_t Kernel::localScratch(const std::string &name, std::uint64_t size) {
  const auto [entry, isNew] = scratchOffsets.try_emplace(name);
  if (isNew)
    entry->second = reserveLocal(code, size, 64);
  return entry->second;
}

bool hasSubroutines(const Kernel &kernel) {
  return !callsOf(*kernel.body, Primitive::Routine).empty();
}

void requirePrivateBytes(std::uint64_t bytes) {
  if (bytes > maxPrivateBytes)
    throw Unsupported("more than " + Twine(maxPrivateBytes) + " bytes of private memory");
}

SmallVector<Use *, 2> accessedPointers(Instruction &instruction) {
  if (isa<StoreInst>(instruction))
    return {&instruction.getOperandUse(StoreInst::getPointerOperandIndex())};
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, MemSetInst>(instruction))
    return {&instruction.getOperandUse(0)};
  if (auto *transfer = dyn_cast<MemTransferInst>(&instruction))
    return {&transfer->getRawSourceUse(), &transfer->getRawDestUse()};
  return {};
}

void markInternal(Value *access) { cast<Instruction>(access)->setNoSanitizeMetadata(); }

bool isInternal(const Instruction &access) {
  return access.hasMetadata(LLVMContext::MD_nosanitize);
}

void replace(Instruction *old, Value *replacement) {
  if (!old->use_empty())
    old->replaceAllUsesWith(replacement);
  old->eraseFromParent();
}

} // namespace emu
