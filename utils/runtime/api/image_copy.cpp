// Copies to, from and between images. Each is a copy of one box of bytes to another.
#include "api/append.h"
#include "api/entry.h"
#include "checks/images.h"
#include "checks/transfers.h"

namespace emu {
namespace {

const char *sideOfImageCopy(AccessKind kind) {
  return writes(kind) ? "the destination of an image copy" : "the source of an image copy";
}

MemoryRange boxOfImage(ze_command_list_handle_t list, AccessKind kind, ze_image_handle_t handle,
                       const ze_image_region_t *region) {
  const auto image = get<Image>(handle);
  checkSameContext(*image, *get<CommandList>(list));
  return rangeIn(sideOfImageCopy(kind), kind, image->descriptor, checkedRegion(*image, region));
}

/// A box of the same size in memory. A pitch of zero leaves no gaps.
MemoryRange boxOfMemory(AccessKind kind, const void *begin, const MemoryRange &ofImage,
                        std::uint64_t rowPitch, std::uint64_t slicePitch) {
  MemoryRange box = rangeAt(sideOfImageCopy(kind), kind, begin, ofImage.width);
  box.height = ofImage.height;
  box.depth = ofImage.depth;
  box.pitch = rowPitch > 0 ? rowPitch : box.width;
  box.slicePitch = slicePitch > 0 ? slicePitch : box.pitch * box.height;
  return box;
}

void appendImageCopy(ze_command_list_handle_t list, const MemoryRange &to, const MemoryRange &from,
                     const Ordering &ordering) {
  checkRegionsMatch(to, from);
  append(list, {"image copy", work::Copy(), {to, from}}, ordering);
}

void CommandListAppendImageCopyRegion(ze_command_list_handle_t list, ze_image_handle_t to,
                                      ze_image_handle_t from, const ze_image_region_t *toRegion,
                                      const ze_image_region_t *fromRegion, ze_event_handle_t signal,
                                      uint32_t count, ze_event_handle_t *waits) {
  requireValid(get<Image>(to)->descriptor.format.bytes == get<Image>(from)->descriptor.format.bytes,
               "the two images' texels differ in size");
  appendImageCopy(list, boxOfImage(list, AccessKind::Write, to, toRegion),
                  boxOfImage(list, AccessKind::Read, from, fromRegion), {signal, count, waits});
}

void CommandListAppendImageCopy(ze_command_list_handle_t list, ze_image_handle_t to,
                                ze_image_handle_t from, ze_event_handle_t signal, uint32_t count,
                                ze_event_handle_t *waits) {
  CommandListAppendImageCopyRegion(list, to, from, nullptr, nullptr, signal, count, waits);
}

void CommandListAppendImageCopyToMemoryExt(ze_command_list_handle_t list, void *to,
                                           ze_image_handle_t from, const ze_image_region_t *region,
                                           uint32_t rowPitch, uint32_t slicePitch,
                                           ze_event_handle_t signal, uint32_t count,
                                           ze_event_handle_t *waits) {
  const MemoryRange source = boxOfImage(list, AccessKind::Read, from, region);
  appendImageCopy(list, boxOfMemory(AccessKind::Write, to, source, rowPitch, slicePitch), source,
                  {signal, count, waits});
}

void CommandListAppendImageCopyToMemory(ze_command_list_handle_t list, void *to,
                                        ze_image_handle_t from, const ze_image_region_t *region,
                                        ze_event_handle_t signal, uint32_t count,
                                        ze_event_handle_t *waits) {
  CommandListAppendImageCopyToMemoryExt(list, to, from, region, 0, 0, signal, count, waits);
}

void CommandListAppendImageCopyFromMemoryExt(ze_command_list_handle_t list, ze_image_handle_t to,
                                             const void *from, const ze_image_region_t *region,
                                             uint32_t rowPitch, uint32_t slicePitch,
                                             ze_event_handle_t signal, uint32_t count,
                                             ze_event_handle_t *waits) {
  const MemoryRange target = boxOfImage(list, AccessKind::Write, to, region);
  appendImageCopy(list, target, boxOfMemory(AccessKind::Read, from, target, rowPitch, slicePitch),
                  {signal, count, waits});
}

void CommandListAppendImageCopyFromMemory(ze_command_list_handle_t list, ze_image_handle_t to,
                                          const void *from, const ze_image_region_t *region,
                                          ze_event_handle_t signal, uint32_t count,
                                          ze_event_handle_t *waits) {
  CommandListAppendImageCopyFromMemoryExt(list, to, from, region, 0, 0, signal, count, waits);
}

} // namespace

void addImageCopyCalls(Dispatch &table) {
  auto &calls = table.CommandList;
  calls.pfnAppendImageCopy = EMU_ENTRY(CommandListAppendImageCopy);
  calls.pfnAppendImageCopyRegion = EMU_ENTRY(CommandListAppendImageCopyRegion);
  calls.pfnAppendImageCopyToMemory = EMU_ENTRY(CommandListAppendImageCopyToMemory);
  calls.pfnAppendImageCopyToMemoryExt = EMU_ENTRY(CommandListAppendImageCopyToMemoryExt);
  calls.pfnAppendImageCopyFromMemory = EMU_ENTRY(CommandListAppendImageCopyFromMemory);
  calls.pfnAppendImageCopyFromMemoryExt = EMU_ENTRY(CommandListAppendImageCopyFromMemoryExt);
}

} // namespace emu
