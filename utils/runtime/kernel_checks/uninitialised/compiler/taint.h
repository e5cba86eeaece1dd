// Proves of most values that they need no shadow: they cannot be uninitialised, or nothing that is
// checked depends on them.
#pragma once

#include "kernel_checks/uninitialised/compiler/regions.h"

namespace emu::uninitialised {

class Taint {
public:
  /// `order` is every reachable instruction, each after those that dominate it.
  Taint(const Kernel &kernel, const Regions &regions, llvm::ArrayRef<llvm::Instruction *> order);

  /// Whether it may be uninitialised, and that matters.
  bool needsShadow(const llvm::Value *value) const { return needed.contains(value); }
  bool needsShadow(const Region &region) const;
  /// Whether its bits may differ in this within one byte, as those of bit-fields do.
  bool isBitwise(const llvm::Value *value) const { return facts.lookup(value).bitwise; }
  /// A comparison of what may be uninitialised, whose outcome it depends on; or null.
  llvm::Instruction *comparisonBehind(const llvm::Value *value) const {
    return facts.lookup(value).comparison;
  }
  /// Whether what the instruction writes to memory may be uninitialised.
  bool spoils(llvm::Instruction &access) const;
  /// The stored value, if it depends on a comparison and goes where others can see it.
  llvm::Value *storedOutcome(llvm::Instruction &access) const;

private:
  struct Facts {
    bool operator==(const Facts &) const = default;

    bool tainted = false, bitwise = false;
    llvm::Instruction *comparison = nullptr;
  };

  void spread();
  Facts infer(llvm::Instruction &instruction) const;
  bool isTainted(const Region &region) const;
  void findNeeded();
  void need(const llvm::Value *value);
  void need(const Region &region);

  const Regions &regions;
  const llvm::ArrayRef<llvm::Instruction *> order;
  /// All that the arguments point to is initialised, and stays so.
  bool trustsArguments;
  llvm::DenseMap<const llvm::Value *, Facts> facts;
  llvm::SmallPtrSet<const llvm::Value *, 32> needed;
  /// By a Variable's root, and null for Scratch.
  llvm::SmallPtrSet<const llvm::Value *, 8> taintedMemory, neededMemory;
  bool needsLocal = false;
  bool changed = false;
};

/// Whether the instruction's result is made of its operands' bytes, unchanged.
bool movesBytes(const llvm::Instruction &instruction);

} // namespace emu::uninitialised
