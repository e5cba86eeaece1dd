// What a kernel knows of an image and of a sampler. To a kernel an image is the address of its
// descriptor, a sampler is a few bits, and a sampled image is the sum of the two.
#pragma once

#include <array>
#include <cstdint>

namespace emu {

/// Numbered as ze_image_type_t.
enum class ImageShape : std::uint32_t {
  Line,
  LineArray,
  Plane,
  PlaneArray,
  Volume,
  Buffer,
};

constexpr bool isArray(ImageShape shape) {
  return shape == ImageShape::LineArray || shape == ImageShape::PlaneArray;
}

/// An array's layer is its last axis.
constexpr unsigned axesOf(ImageShape shape) {
  return std::array{1, 2, 2, 3, 3, 1}[static_cast<unsigned>(shape)];
}

/// It begins as ze_image_format_type_t does.
enum class ChannelType : std::uint32_t {
  Unsigned,
  Signed,
  UnsignedNormalised,
  SignedNormalised,
  Float,
  Srgb,
};

struct TexelFormat {
  /// For red, green, blue and alpha.
  using Components = std::array<std::uint32_t, 4>;

  Components offsets;   ///< In bits. No channel lies in two 32-bit words.
  Components masks;     ///< Zero for a component that has no channel.
  Components constants; ///< What such a component reads as: 0 or 1.
  ChannelType type;
  std::uint32_t bytes, channels;
  std::uint32_t spirvOrder, spirvType; ///< What OpImageQueryOrder and OpImageQueryFormat answer.
};

/// Texels lie in rows, and rows in slices.
struct ImageDescriptor {
  std::uint64_t rowBytes() const { return std::uint64_t{size[0]} * format.bytes; }

  std::uint64_t texels;
  std::uint64_t rowPitch, slicePitch;
  std::array<std::uint32_t, 3> size; ///< One along an axis that the shape lacks.
  ImageShape shape;
  TexelFormat format;
};

/// Kernels reach a texel in words of this size if it consists of such, and else in bytes.
inline constexpr std::uint32_t texelWordBytes = 4;

/// The bits of a sampler are those of a sampler literal in OpenCL C.
namespace sampler {

inline constexpr std::uint32_t normalised = 1;
inline constexpr std::uint32_t noAddressing = 0, clampToEdge = 2, clampToBorder = 4, repeat = 6,
                               mirror = 8, addressingBits = 14;
inline constexpr std::uint32_t nearest = 16, linear = 32;
/// They are clear in the address of a descriptor.
inline constexpr std::uint32_t allBits = 63;

} // namespace sampler

} // namespace emu
