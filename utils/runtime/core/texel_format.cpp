#include "core/texel_format.h"

#include <algorithm>
#include <numeric>
#include <string>

namespace emu {
namespace {

/// SPIR-V's number for an order or a type that it has no name for.
constexpr std::uint32_t unnamedInSpirv = UINT32_MAX;

struct TexelLayout {
  ze_image_format_layout_t layout;
  TexelFormat::Components bits; ///< Of each channel.
  /// For a packed layout, which is always normalised: SPIR-V's name, and where the channels lie.
  std::optional<std::uint32_t> packedType = {};
  TexelFormat::Components offsets = {};
};

/// The packed ones are laid out as in Intel's driver.
constexpr TexelLayout texelLayouts[] = {
    {ZE_IMAGE_FORMAT_LAYOUT_8, {8}},
    {ZE_IMAGE_FORMAT_LAYOUT_8_8, {8, 8}},
    {ZE_IMAGE_FORMAT_LAYOUT_8_8_8, {8, 8, 8}},
    {ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8, {8, 8, 8, 8}},
    {ZE_IMAGE_FORMAT_LAYOUT_16, {16}},
    {ZE_IMAGE_FORMAT_LAYOUT_16_16, {16, 16}},
    {ZE_IMAGE_FORMAT_LAYOUT_16_16_16, {16, 16, 16}},
    {ZE_IMAGE_FORMAT_LAYOUT_16_16_16_16, {16, 16, 16, 16}},
    {ZE_IMAGE_FORMAT_LAYOUT_32, {32}},
    {ZE_IMAGE_FORMAT_LAYOUT_32_32, {32, 32}},
    {ZE_IMAGE_FORMAT_LAYOUT_32_32_32, {32, 32, 32}},
    {ZE_IMAGE_FORMAT_LAYOUT_32_32_32_32, {32, 32, 32, 32}},
    {ZE_IMAGE_FORMAT_LAYOUT_5_6_5, {5, 6, 5}, 4, {11, 5, 0}},
    {ZE_IMAGE_FORMAT_LAYOUT_5_5_5_1, {5, 5, 5, 1}, 5, {10, 5, 0, 15}},
    {ZE_IMAGE_FORMAT_LAYOUT_4_4_4_4, {4, 4, 4, 4}, unnamedInSpirv, {8, 4, 0, 12}},
    {ZE_IMAGE_FORMAT_LAYOUT_10_10_10_2, {10, 10, 10, 2}, 16, {0, 10, 20, 30}},
};

/// By ze_image_format_type_t, then for 8, 16 and 32 bits.
constexpr std::uint32_t spirvChannelTypes[][3] = {{10, 11, 12},
                                                  {7, 8, 9},
                                                  {2, 3, unnamedInSpirv},
                                                  {0, 1, unnamedInSpirv},
                                                  {unnamedInSpirv, 13, 14}};

/// By ze_image_format_swizzle_t. The first four name the channels in the order of the layout.
constexpr std::string_view swizzleLetters = "RGBA01XD";

struct ChannelOrder {
  std::string_view swizzle;
  std::uint32_t spirv;
  std::string_view meaning = swizzle;
};

/// A swizzle names the channel of each component. For the orders A, RA and ARGB the adapters name
/// the component of each channel instead.
constexpr ChannelOrder channelOrders[] = {
    {"R001", 0},         {"000R", 1},  {"A001", 1, "000R"}, {"RG01", 2},  {"R00G", 3},
    {"RA01", 3, "R00G"}, {"RGB1", 4},  {"RGBA", 5},         {"BGRA", 6},  {"GBAR", 7},
    {"ARGB", 7, "GBAR"}, {"RRRR", 8},  {"RRR1", 9},         {"RX01", 10}, {"RGX1", 11},
    {"RGBX", 12},        {"ABGR", 19}, {"D001", 13, "R001"}};
constexpr std::uint32_t spirvRgba = 5, spirvBgra = 6, spirvSrgba = 17, spirvSbgra = 18;

void placeComponents(TexelFormat &texel, const TexelLayout &layout, std::string_view swizzle) {
  constexpr std::size_t alpha = 3;
  for (std::size_t component = 0; component <= alpha; ++component) {
    const char letter = swizzle[component];
    if (const std::size_t channel = swizzleLetters.find(letter); channel < texel.channels) {
      texel.offsets[component] =
          layout.packedType ? layout.offsets[channel] : channel * layout.bits[0];
      texel.masks[component] = UINT32_MAX >> (32 - layout.bits[channel]);
    } else {
      texel.constants[component] =
          letter == '1' || letter == 'A' || (letter == 'X' && component == alpha);
    }
  }
}

} // namespace

std::optional<TexelFormat> texelFormatOf(const ze_image_format_t &format, bool srgb) {
  const auto *layout = std::ranges::find(texelLayouts, format.layout, &TexelLayout::layout);
  if (layout == std::end(texelLayouts) || format.type > ZE_IMAGE_FORMAT_TYPE_FLOAT)
    return std::nullopt;
  TexelFormat texel = {.type = static_cast<ChannelType>(format.type)};
  texel.bytes = std::reduce(layout->bits.begin(), layout->bits.end()) / 8;
  texel.channels = layout->bits.size() - std::ranges::count(layout->bits, 0);
  texel.spirvType =
      layout->packedType.value_or(spirvChannelTypes[format.type][layout->bits[0] / 16]);
  if (layout->packedType ? texel.type != ChannelType::UnsignedNormalised
                         : texel.spirvType == unnamedInSpirv)
    return std::nullopt;

  std::string swizzle;
  for (const ze_image_format_swizzle_t source : {format.x, format.y, format.z, format.w}) {
    if (source >= swizzleLetters.size())
      return std::nullopt;
    swizzle += swizzleLetters[source];
  }
  const auto *order = std::ranges::find(channelOrders, swizzle, &ChannelOrder::swizzle);
  const bool isNamed = order != std::end(channelOrders);
  texel.spirvOrder = isNamed ? order->spirv : unnamedInSpirv;
  placeComponents(texel, *layout, isNamed ? order->meaning : swizzle);
  if (!srgb)
    return texel;

  if (format.layout != ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8 ||
      format.type != ZE_IMAGE_FORMAT_TYPE_UNORM ||
      (texel.spirvOrder != spirvRgba && texel.spirvOrder != spirvBgra))
    return std::nullopt;
  texel.type = ChannelType::Srgb;
  texel.spirvOrder = texel.spirvOrder == spirvRgba ? spirvSrgba : spirvSbgra;
  return texel;
}

} // namespace emu
