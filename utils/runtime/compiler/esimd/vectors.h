// Ways to reach the elements of a register.
#pragma once

#include "compiler/emitter.h"

namespace emu::esimd {

llvm::FixedVectorType *vectorOf(llvm::Type *element, unsigned count);
/// A scalar becomes a vector of one.
Expr asVector(const Expr &value);

/// Stands for an element that `permute` fills with zero.
inline constexpr int noElement = -1;
/// The vector whose i-th element is `vector[source(i)]`; zero if there is no such element.
Expr permute(const Expr &vector, unsigned count, llvm::function_ref<int(int)> source);

/// Private memory for a vector.
llvm::AllocaInst *newHome(Emitter &emit, llvm::Type *type);
/// The vector in a home, as the operand of one call that may change it there.
Expr atHome(Emitter &emit, llvm::Type *type, llvm::AllocaInst *home);
bool isAtHome(const llvm::Value *vector);

/// A vector in private memory, for indices that are not constant. Accesses are not checked.
class Staged {
public:
  /// Copies the vector, unless it is at home. There is room for `spare` more elements behind it.
  explicit Staged(const Expr &vector, unsigned spare = 0);

  Expr element(const Expr &index) const;
  Expr elements(const Expr &first, unsigned count) const;
  /// Takes a scalar or a vector.
  void write(const Expr &first, llvm::Value *value) const;
  Expr whole() const;

private:
  Expr pointerTo(const Expr &index) const;

  Emitter &emit;
  llvm::Type *type;
  llvm::AllocaInst *memory;
};

/// A loop, or as many copies of its body where that is worth the time to compile.
void forEachUnrolled(Emitter &emit, unsigned count, llvm::function_ref<void(Expr)> body);

} // namespace emu::esimd
