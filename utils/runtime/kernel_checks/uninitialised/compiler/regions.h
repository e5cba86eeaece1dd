// Which memory an access reaches, as far as that decides where its shadow is.
#pragma once

#include "compiler/kernel.h"

namespace emu::uninitialised {

struct Region {
  enum Kind : std::uint8_t {
    Untracked, ///< It counts as initialised.
    Variable,  ///< A private one.
    Scratch,   ///< The lowering's own local memory.
    Stack,     ///< Its shadow follows it.
    Local,
    Argument, ///< What a pointer among the arguments points to.
    Unknown,
  };

  bool mayBeDeviceMemory() const { return kind == Argument || kind == Unknown; }

  Kind kind = Untracked;
  llvm::Value *root = nullptr; ///< Of a Variable, an Argument or an Unknown.
  std::uint32_t argumentOffset = 0;
};

class Regions {
public:
  explicit Regions(Kernel &kernel);

  Region of(llvm::Value *pointer) const { return regions.lookup(pointer); }

private:
  Region classify(llvm::Value *pointer) const;

  const Kernel &kernel;
  /// Those of which every access is known. Any other might be written where no shadow follows.
  llvm::SmallPtrSet<const llvm::Value *, 16> variables;
  llvm::DenseMap<const llvm::Value *, Region> regions;
};

} // namespace emu::uninitialised
