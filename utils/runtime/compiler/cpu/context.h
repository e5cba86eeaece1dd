// How compiled code reaches its GroupContext, and tests an access against it.
#pragma once

#include "compiler/emitter.h"

namespace emu {

inline Expr contextField(Emitter &emit, std::size_t offset) {
  return emit.offsetPointer(emit.primitive(Primitive::Context, emit.getPtrTy()),
                            emit.int64(offset));
}

/// For memory that does not change while the kernel runs.
inline void markInvariant(llvm::LoadInst &load) {
  load.setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(load.getContext(), {}));
}

inline Expr loadInvariant(Emitter &emit, llvm::Type *type, llvm::Value *pointer) {
  const Expr value = emit.load(type, pointer);
  markInvariant(llvm::cast<llvm::LoadInst>(*value));
  return value;
}

inline Expr contextPointer(Emitter &emit, std::size_t offset) {
  return loadInvariant(emit, emit.getPtrTy(), contextField(emit, offset));
}

enum CheckOperand : std::uint8_t {
  CheckedSite,
  CheckedPosition, ///< The address; for a private variable, the offset into it.
  CheckedAddress,
  CheckedSize,
  CheckedRoot,
  CheckedItem,
  CheckedLane,
};

/// The quick test of a Check, for one position or a vector. False leaves the matter to the engine.
Expr isKnownValid(Emitter &emit, const llvm::CallInst &check, const Expr &position);

} // namespace emu
