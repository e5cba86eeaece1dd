// One kernel on its way to machine code.
#pragma once

#include "compiler/abi.h"
#include "compiler/protocol.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <stdexcept>

namespace emu {

/// SPIR's address spaces, as the translator numbers them.
enum AddressSpace : unsigned {
  PrivateSpace,
  GlobalSpace,
  ConstantSpace,
  LocalSpace,
  GenericSpace,
  DeviceOnlySpace,
  HostOnlySpace,
};

/// The kernel uses something that cannot be run. The message names it.
class Unsupported : public std::runtime_error {
public:
  explicit Unsupported(const llvm::Twine &what) : std::runtime_error(what.str()) {}
};

struct Kernel {
  llvm::Module &module;
  const Variant &variant;
  /// What one work-item does, with all that it calls. It learns all else from primitives.
  llvm::Function *body = nullptr;
  KernelCode code = {};
  std::uint32_t argumentBytes = 0;
  /// Whether it has group functions that part of a sub-group may call, which needs lock-step.
  bool hasPartialGroups = false;
  /// Whether it may rely on lock-step, which it gets unless its work-items wait on one another.
  bool wantsLockStep = false;
  /// Whether it is an ESIMD kernel, or calls ESIMD functions through invoke_simd.
  bool hasEsimd = false;
  llvm::Align stackAlignment = llvm::Align(128);
  /// How many ESIMD instructions with lanes have been lowered.
  std::uint32_t laneInstructions = 0;

  const llvm::DataLayout &layout() const { return module.getDataLayout(); }

  /// Registers a site, with the source line of `at`, and returns its index.
  std::uint32_t addSite(Site site, const llvm::DebugLoc &at);
  /// The offset of a new variable of the program's in local memory.
  std::uint32_t addLocalVariable(std::uint64_t size, std::uint64_t alignment,
                                 std::string name = "");
  /// The offset of local memory that the lowering needs. One name gives one place.
  std::uint32_t localScratch(const std::string &name, std::uint64_t size);

  std::map<std::string, std::uint32_t> scratchOffsets = {};
  std::vector<const llvm::DILocation *> siteLocations = {};
};

/// The instructions of one class, listed first so that the caller can change the function.
template <typename T = llvm::Instruction> std::vector<T *> allOf(llvm::Function &function) {
  std::vector<T *> found;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *match = llvm::dyn_cast<T>(&instruction))
      found.push_back(match);
  return found;
}

/// Whether some of its calls were not inlined, and are still Call primitives.
bool hasSubroutines(const Kernel &kernel);

/// Throws Unsupported if a work-item cannot have that much.
void requirePrivateBytes(std::uint64_t bytes);

/// The operands through which an instruction reads or writes memory.
llvm::SmallVector<llvm::Use *, 2> accessedPointers(llvm::Instruction &instruction);

/// Accesses that the lowering makes for itself are neither checked nor given faults.
void markInternal(llvm::Value *access);
bool isInternal(const llvm::Instruction &access);

/// Replaces every use of `old`, and erases it. `replacement` may be null if there are none.
void replace(llvm::Instruction *old, llvm::Value *replacement);

} // namespace emu
