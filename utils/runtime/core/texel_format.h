// Where the components of a Level Zero image format lie in a texel.
#pragma once

#include "core/image_descriptor.h"

#include <level_zero/ze_api.h>

#include <optional>

namespace emu {

/// Nothing for a format that is not emulated.
std::optional<TexelFormat> texelFormatOf(const ze_image_format_t &format, bool srgb);

} // namespace emu
