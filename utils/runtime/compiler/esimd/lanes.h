// Where the lanes of a memory intrinsic point, and which of them run.
#pragma once

#include "compiler/lowering/call.h"

namespace emu::esimd {

struct Lanes {
  /// A pointer, if the lanes are known to share one. It tells a check which allocation was meant.
  llvm::Value *base;
  /// A vector of byte offsets from the base, or else of addresses.
  Expr offsets;
  /// A vector of i1.
  Expr mask;
  /// Findings name the lane, unless the access is that of a whole block.
  bool isBlock = false;

  unsigned count() const { return elementCount(offsets.type()); }
  bool inSlm() const;
};

Lanes lanesAt(const Expr &addresses, const Expr &mask);
/// `base` is a pointer into a buffer or SLM.
Lanes lanesFrom(const Expr &base, const Expr &offsets, const Expr &mask);

/// Gives the pointer to the byte at `offset` from a lane's address.
using LanePointer = llvm::function_ref<Expr(unsigned offset)>;
/// Runs `body` for each lane that is not masked, in order. Nothing is made of any other's address.
void forEachLane(const Lanes &lanes, llvm::function_ref<void(Expr lane, LanePointer)> body);

/// Tells the checks that the masked lanes return this, which may be uninitialised.
Expr inMaskedLanes(const Lanes &lanes, const Expr &old);

/// The start of SLM, or of the buffer that a binding table index stands for.
Expr slmStart(Emitter &emit);
Expr surfaceStart(const Expr &index);

/// The operands that the LSC loads, stores and atomics share.
struct LscMessage {
  LscMessage(Call &call, unsigned surfaceOperand);

  /// From registers to the integers that memory holds, and back.
  Expr narrowed(const Expr &data) const;
  Expr widened(const Expr &data, llvm::Type *type) const;

  Lanes lanes;
  unsigned bits;  ///< Of an element in memory.
  unsigned shift; ///< Of an element within its dword in a register.
};

} // namespace emu::esimd
