// Reading through a sampler, by OpenCL's "Image Addressing and Filtering".
#pragma once

#include "compiler/image/surface.h"

namespace emu::image {

/// The colour at the coordinates, in floats or else in integers. Integer coordinates name a texel,
/// so they are neither scaled nor filtered.
Expr sample(const Surface &image, ImageShape shape, const Expr &samplerBits,
            const Expr &coordinates, bool inFloats);

} // namespace emu::image
