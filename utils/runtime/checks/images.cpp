#include "checks/images.h"

#include "checks/pairings.h"
#include "checks/structures.h"
#include "checks/transfers.h"
#include "core/texel_format.h"

#include <fmt/format.h>

namespace emu {
namespace {

[[noreturn]] void refuseUnemulated(ze_result_t result, const std::string &what) {
  refuse(result, {FindingKind::Unsupported, what + " not emulated"});
}

TexelFormat checkedFormat(const ze_image_desc_t &desc) {
  const auto *srgb =
      static_cast<ze_srgb_ext_desc_t *>(findInChain(&desc, ZE_STRUCTURE_TYPE_SRGB_EXT_DESC));
  const std::optional<TexelFormat> format = texelFormatOf(desc.format, srgb && srgb->sRGB);
  if (!format)
    refuseUnemulated(ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT,
                     fmt::format("the image format of layout {} and type {}, with this swizzle, is",
                                 fmt::underlying(desc.format.layout),
                                 fmt::underlying(desc.format.type)));
  return *format;
}

/// A size that cannot be had is no finding: SYCL turns the error into an exception.
void readSize(const ze_image_desc_t &desc, ImageDescriptor &image) {
  const bool isBuffer = image.shape == ImageShape::Buffer;
  const std::array<std::uint64_t, 3> sides = {desc.width / (isBuffer ? image.format.bytes : 1),
                                              desc.height, desc.depth};
  const unsigned spatial = axesOf(image.shape) - isArray(image.shape);
  image.size = {1, 1, 1};
  for (unsigned axis = 0; axis < axesOf(image.shape); ++axis) {
    const std::uint64_t side = axis < spatial ? sides[axis] : desc.arraylevels;
    const std::uint64_t most = isBuffer         ? INT32_MAX
                               : axis < spatial ? maxImageSides[spatial - 1]
                                                : maxImageLayers;
    requireValid(side > 0, "the image has no texels");
    require(side <= most, ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
    image.size[axis] = side;
  }
}

} // namespace

void checkHasImages(const Device &device) {
  if (!device.shape.gpu->hasImages())
    refuse(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
           {FindingKind::DeviceLimit, "this device has no images"});
}

ImageDescriptor checkedImage(const ze_image_desc_t *desc) {
  checkAtMost("flags", checked(desc, ZE_STRUCTURE_TYPE_IMAGE_DESC).flags, 0x3);
  checkAtMost("type", desc->type, ZE_IMAGE_TYPE_BUFFER);
  require(desc->type <= ZE_IMAGE_TYPE_BUFFER, ZE_RESULT_ERROR_INVALID_ENUMERATION);
  if (desc->miplevels > 1)
    refuseUnemulated(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, "mipmaps are");
  if (findInChain(desc, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD) ||
      findInChain(desc, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_DESC))
    refuseUnemulated(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, "images in external memory are");
  ImageDescriptor image = {.shape = static_cast<ImageShape>(desc->type),
                           .format = checkedFormat(*desc)};
  readSize(*desc, image);
  return image;
}

std::uint32_t checkedSampler(const ze_sampler_desc_t &desc) {
  constexpr std::array addressing = {sampler::noAddressing, sampler::repeat, sampler::clampToEdge,
                                     sampler::clampToBorder, sampler::mirror};
  checkAtMost("addressMode", desc.addressMode, addressing.size() - 1);
  require(desc.addressMode < addressing.size(), ZE_RESULT_ERROR_INVALID_ENUMERATION);
  checkAtMost("filterMode", desc.filterMode, ZE_SAMPLER_FILTER_MODE_LINEAR);
  return addressing[desc.addressMode] | (desc.isNormalized ? sampler::normalised : 0) |
         (desc.filterMode == ZE_SAMPLER_FILTER_MODE_LINEAR ? sampler::linear : sampler::nearest);
}

std::uint32_t checkedSamplerOf(const ze_image_bindless_exp_desc_t &bindless) {
  checkAtMost("flags", bindless.flags, 0x3);
  if (!(bindless.flags & ZE_IMAGE_BINDLESS_EXP_FLAG_SAMPLED_IMAGE))
    return 0;
  const void *desc = findInChain(&bindless, ZE_STRUCTURE_TYPE_SAMPLER_DESC);
  requireValid(desc != nullptr, "a sampled image has no sampler in its pNext chain");
  return checkedSampler(*static_cast<const ze_sampler_desc_t *>(desc));
}

void checkTexelsAligned(const ImageDescriptor &image) {
  if (image.format.bytes % texelWordBytes == 0 &&
      (image.texels | image.rowPitch | image.slicePitch) % texelWordBytes != 0)
    refuse(ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT,
           {FindingKind::Misaligned,
            fmt::format("the image's rows are not aligned to {} bytes", texelWordBytes)});
}

void checkViewFits(const ImageDescriptor &view, const ImageDescriptor &viewed) {
  requireValid(view.rowBytes() <= viewed.rowBytes() && view.size[1] <= viewed.size[1] &&
                   view.size[2] <= viewed.size[2],
               "the view is larger than its image");
}

void checkTexelsFit(const ImageDescriptor &image, const Context &context, const Device &device) {
  requireValid(findMemoryObject(image.texels).has_value(), "the image's memory is not USM");
  requireValid(image.rowPitch >= image.rowBytes() &&
                   image.slicePitch >= image.rowPitch * image.size[1],
               "the image's rows or slices overlap");
  checkRange(rangeIn("the memory of an image", AccessKind::Read, image, wholeOf(image)), context.id,
             device);
}

ze_image_region_t checkedRegion(const Image &image, const ze_image_region_t *region) {
  const auto [width, height, depth] = image.descriptor.size;
  ze_image_region_t box = region ? *region : wholeOf(image.descriptor);
  // Programs leave at zero what their shape lacks.
  box.height = std::max<std::uint32_t>(box.height, axesOf(image.descriptor.shape) < 2);
  box.depth = std::max<std::uint32_t>(box.depth, axesOf(image.descriptor.shape) < 3);
  const auto fits = [](std::uint64_t origin, std::uint64_t extent, std::uint64_t side) {
    return origin + extent <= side;
  };
  if (!fits(box.originX, box.width, width) || !fits(box.originY, box.height, height) ||
      !fits(box.originZ, box.depth, depth))
    refuse(
        ZE_RESULT_ERROR_INVALID_ARGUMENT,
        {FindingKind::OutOfBounds,
         fmt::format("a region of {} x {} x {} at ({}, {}, {}) leaves {}, of {} x {} x {} texels",
                     box.width, box.height, box.depth, box.originX, box.originY, box.originZ,
                     image.name(), width, height, depth)});
  // A MemoryRange is empty by its width or its height.
  if (box.depth == 0)
    box.height = 0;
  return box;
}

} // namespace emu
