// How compiled code reaches its GroupContext.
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

} // namespace emu
