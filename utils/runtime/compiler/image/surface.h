// An image, as the code of a kernel reaches it: through its descriptor, and by plain loads and
// stores. So each engine runs it, and each check sees it.
#pragma once

#include "compiler/emitter.h"
#include "compiler/image/misuse.h"
#include "core/image_descriptor.h"

namespace emu::image {

/// An i32 for each axis, from x on.
using Texel = llvm::SmallVector<Expr, 3>;

class Surface {
public:
  /// Takes an image or a sampled image. Its first read of the descriptor is checked, and so finds
  /// a handle that is wild, destroyed, or of another context.
  explicit Surface(const Expr &handle);

  /// A member of the descriptor, by its offset. It is an i32, unless a type is given.
  Expr field(std::size_t offset, llvm::Type *type = nullptr) const;
  /// The same for a member of the TexelFormat.
  Expr format(std::size_t offset, llvm::Type *type = nullptr) const {
    return field(offsetof(ImageDescriptor, format) + offset, type);
  }
  Expr size(unsigned axis) const { return field(offsetof(ImageDescriptor, size) + 4 * axis); }
  Expr texelBytes() const { return format(offsetof(TexelFormat, bytes)); }

  Expr contains(const Texel &texel) const;
  /// The byte at `offset` in a texel's row.
  Expr pointerInRow(const Texel &texel, const Expr &offset) const;

  /// A texel's bits are four i32, and zero past its end. One outside the image is all zeros.
  Expr load(const Texel &texel) const;
  /// Drops a texel outside the image.
  void store(const Texel &texel, const Expr &words) const;

  /// Under checks, reports the misuse if the condition holds.
  void reportIf(const Expr &condition, Misuse misuse, const Texel &texel = {}) const;

  Emitter &emit;

private:
  /// Calls `access` with each piece's type, pointer, word and bit in that word.
  void forEachPiece(const Texel &texel,
                    llvm::function_ref<void(llvm::Type *, Expr, Expr, Expr)> access) const;

  Expr descriptor, texels;
};

} // namespace emu::image
