// The part of a matrix that one work-item holds.
#pragma once

#include "compiler/lowering/call.h"

namespace emu::matrix {

bool isMatrix(const llvm::Type *type);

/// The elements are dealt out to the sub-group in row-major order, whatever the matrix is used for.
struct Share {
  /// Every element gets this much room, since a pointer to one does not say of which type it is.
  static constexpr unsigned slotBytes = 4;

  /// In new private memory. Throws Unsupported.
  Share(Emitter &emit, llvm::Type *matrixType);

  unsigned bytes() const { return slots * slotBytes; }
  /// How many elements this work-item holds, as an i32.
  Expr length(Emitter &emit) const;
  /// Of the element in a slot.
  std::pair<Expr, Expr> rowAndColumn(const Expr &slot) const;
  void forEach(Emitter &emit,
               llvm::function_ref<void(Expr slot, Expr row, Expr column)> body) const;

  Expr read(const Expr &slot) const;
  void write(const Expr &slot, llvm::Value *value) const;

  llvm::Type *element;
  unsigned rows, columns, slots;
  llvm::AllocaInst *memory;
};

using ShareOf = llvm::function_ref<Share(llvm::Value *matrix)>;

/// Emits a SPIR-V instruction on matrices. Returns its result, unless that is a matrix.
llvm::Value *lowerOperation(Call &call, ShareOf shareOf);
void multiplyAndAdd(Call &call, ShareOf shareOf);

} // namespace emu::matrix
