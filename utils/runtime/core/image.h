// Images and samplers.
#pragma once

#include "core/command.h"
#include "core/image_descriptor.h"

namespace emu {

struct Sampler : ObjectOf<ObjectKind::Sampler, ze_sampler_handle_t> {
  std::uint64_t bits = 0;
};

struct Image : ObjectOf<ObjectKind::Image, ze_image_handle_t> {
  ImageDescriptor descriptor = {};
  /// Of the descriptor's copy on the device, with the bits of the image's own sampler.
  std::uint64_t address = 0;
  bool bindless = false;
  /// That copy, and the texels unless they are those of another image or of USM.
  std::vector<MemoryObject> memory;
};

/// The bytes of a box of texels.
inline MemoryRange rangeIn(const char *what, AccessKind kind, const ImageDescriptor &image,
                           const ze_image_region_t &box) {
  const std::uint64_t texelBytes = image.format.bytes;
  MemoryRange range = {what,       kind,      image.texels,   box.width * texelBytes,
                       box.height, box.depth, image.rowPitch, image.slicePitch};
  range.begin = range.rowAt(box.originY, box.originZ) + box.originX * texelBytes;
  return range;
}

inline ze_image_region_t wholeOf(const ImageDescriptor &image) {
  return {0, 0, 0, image.size[0], image.size[1], image.size[2]};
}

} // namespace emu
