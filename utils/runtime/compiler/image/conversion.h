// Between a texel's bits and its colour, by OpenCL's "Conversion Rules". A colour is red, green,
// blue and alpha, as four floats or four i32. Where the format has no such numbers but channels of
// the program's own width, the bits pass unchanged, which bindless images rely on.
#pragma once

#include "compiler/image/surface.h"

namespace emu::image {

Expr realColour(const Surface &image, const Expr &words);
Expr integerColour(const Surface &image, const Expr &words);
/// Of one to four numbers of any type.
Expr wordsOf(const Surface &image, const Expr &value);

/// Reports it if the format converts neither to nor from numbers of this type.
void checkConvertible(const Surface &image, llvm::Type *type);

} // namespace emu::image
