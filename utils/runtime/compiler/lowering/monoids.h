// The operations with which group functions combine values.
#pragma once

#include "compiler/expr.h"

#include <span>

namespace emu {

struct Monoid {
  /// As in the names of SPIR-V's instructions.
  std::string name;
  Expr (*combine)(const Expr &, const Expr &);
  llvm::Constant *(*identity)(llvm::Type *);
};

enum GroupOperation : std::uint8_t { Reduce, InclusiveScan, ExclusiveScan, ClusteredReduce };

std::span<const Monoid> monoids();
const Monoid &monoidNamed(llvm::StringRef name);

} // namespace emu
