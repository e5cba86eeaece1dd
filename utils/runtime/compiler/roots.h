// Finds the pointer that an address was derived from, which names the object that it should hit.
#pragma once

#include <llvm/IR/Value.h>

#include <optional>

namespace emu {

/// Null if there is more than one candidate.
llvm::Value *rootOf(llvm::Value *pointer);

/// Whether the root, which may be null, is the stack or a variable on it.
bool isOnStack(const llvm::Value *root);
/// The same for all of a work-item's own memory.
bool isPrivateRoot(const llvm::Value *root);

/// Where in the argument block the value was loaded from, if it was, at a constant place.
std::optional<std::uint64_t> argumentOffsetOf(const llvm::Value *value);

} // namespace emu
