// What a kernel can do wrong with an image, though a GPU carries on from it.
#pragma once

#include <cstdint>
#include <string_view>

namespace emu::image {

enum class Misuse : std::uint8_t {
  ReadOutside,
  WriteOutside,
  SampleOutside,
  WrongShape,
  WrongType,
  FilteredIntegers,
};

/// void (i32 misuse, i32 site, i32 item, i64 descriptor, i32 x, i32 y, i32 z)
inline constexpr std::string_view misuseHook = "emu_misuse_image";

} // namespace emu::image
