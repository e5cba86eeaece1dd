// Arithmetic on the bytes of shadows. It is all on whole integers, so that it widens as they do.
#pragma once

#include "compiler/emitter.h"

namespace emu::uninitialised {

/// Integers in the shape of the type, each of whole bytes.
llvm::Type *shadowType(llvm::Type *type);

/// The byte, repeated throughout a value of this type.
Expr repeated(Emitter &emit, llvm::Type *type, std::uint8_t byte);
/// 0x80 for each byte that is not zero.
Expr topBitOfNonZeroBytes(const Expr &bytes);
/// 0xff for each byte that is not zero.
Expr nonZeroBytes(const Expr &bytes);
/// For each byte the tag of `first`, or else that of `second`.
Expr eitherTags(const Expr &first, const Expr &second);

/// For each element one of its tags, as an i8; zero if it has none.
Expr anyTagByElement(const Expr &tags);
/// The same for the whole value.
Expr anyTag(const Expr &tags);
/// Gives every byte of an element of `type` that element's tag, or the only one.
Expr spreadTag(const Expr &tag, llvm::Type *type);
/// Gives all the bytes of each element one of its tags.
inline Expr spreadTags(const Expr &tags) { return spreadTag(anyTagByElement(tags), tags.type()); }

} // namespace emu::uninitialised
