// Images are described soundly, fit the memory that they are laid over, and are copied within it.
#pragma once

#include "core/image.h"

namespace emu {

/// The limits of Intel's cards, by the number of axes that are not layers, less one.
inline constexpr std::array<std::uint32_t, 3> maxImageSides = {16384, 16384, 2048};
inline constexpr std::uint32_t maxImageLayers = 2048;

// Each refuses the call.

void checkHasImages(const Device &device);

/// The shape, size and format that the structure asks for, with no memory yet.
ImageDescriptor checkedImage(const ze_image_desc_t *desc);
/// The bits of the sampler that the structure asks for.
std::uint32_t checkedSampler(const ze_sampler_desc_t &desc);
/// The same for the sampler of a bindless image; zero if it has none.
std::uint32_t checkedSamplerOf(const ze_image_bindless_exp_desc_t &bindless);

void checkTexelsAligned(const ImageDescriptor &image);
void checkViewFits(const ImageDescriptor &view, const ImageDescriptor &viewed);
/// For an image over USM.
void checkTexelsFit(const ImageDescriptor &image, const Context &context, const Device &device);

/// A null region is the whole image.
ze_image_region_t checkedRegion(const Image &image, const ze_image_region_t *region);

} // namespace emu
