// Images and samplers: making them, and asking about them.
#include "api/entry.h"
#include "api/memory.h"
#include "checks/images.h"

namespace emu {
namespace {

/// The limits of Intel's cards.
constexpr std::uint32_t maxSamplers = 16, maxImageArguments = 128;
constexpr std::uint64_t maxRowPitch = 256 << 10, maxTexelBytes = 16;

std::uint64_t rowPitchFor(std::uint64_t rowBytes, const Device &device) {
  const std::uint64_t alignment = device.shape.gpu->imagePitchAlignment;
  return (rowBytes + alignment - 1) / alignment * alignment;
}

void DeviceGetImageProperties(ze_device_handle_t handle, ze_device_image_properties_t *out) {
  const auto device = get<Device>(handle);
  auto &properties = cleared(out, ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES);
  if (!device->shape.gpu->hasImages())
    return;
  properties.maxImageDims1D = maxImageSides[0];
  properties.maxImageDims2D = maxImageSides[1];
  properties.maxImageDims3D = maxImageSides[2];
  properties.maxImageBufferSize = maxAllocationBytes(*device) / maxTexelBytes;
  properties.maxImageArraySlices = maxImageLayers;
  properties.maxSamplers = maxSamplers;
  properties.maxReadImageArgs = properties.maxWriteImageArgs = maxImageArguments;
  if (auto *linear = extension<ze_device_pitched_alloc_exp_properties_t>(
          out, ZE_STRUCTURE_TYPE_PITCHED_ALLOC_DEVICE_EXP_PROPERTIES))
    linear->maxImageLinearWidth = linear->maxImageLinearHeight = maxImageSides[1];
  if (auto *pitch = extension<ze_pitched_alloc_2dimage_linear_pitch_exp_info_t>(
          out, ZE_STRUCTURE_TYPE_PITCHED_ALLOC_2DIMAGE_LINEAR_PITCH_EXP_INFO)) {
    pitch->pitchAlign = device->shape.gpu->imagePitchAlignment;
    pitch->maxSupportedPitch = maxRowPitch;
  }
}

void MemGetPitchFor2dImage(ze_context_handle_t context, ze_device_handle_t handle, size_t width,
                           size_t, unsigned texelBytes, size_t *pitch) {
  const auto device = get<Device>(handle);
  getContextOf(context, *device);
  checkHasImages(*device);
  required(pitch) = rowPitchFor(width * texelBytes, *device);
}

void ImageGetProperties(ze_device_handle_t device, const ze_image_desc_t *desc,
                        ze_image_properties_t *out) {
  checkHasImages(*get<Device>(device));
  const bool filters = checkedImage(desc).format.type > ChannelType::Signed;
  cleared(out, ZE_STRUCTURE_TYPE_IMAGE_PROPERTIES).samplerFilterFlags =
      ZE_IMAGE_SAMPLER_FILTER_FLAG_POINT | (filters ? ZE_IMAGE_SAMPLER_FILTER_FLAG_LINEAR : 0);
}

/// Leaves `texels` at zero if the image is to have memory of its own.
void layOut(ImageDescriptor &image, const ze_image_desc_t *desc, const Context &context,
            const Device &device) {
  const auto *usm =
      extension<ze_image_pitched_exp_desc_t>(desc, ZE_STRUCTURE_TYPE_PITCHED_IMAGE_EXP_DESC);
  const auto *custom =
      extension<ze_custom_pitch_exp_desc_t>(desc, ZE_STRUCTURE_TYPE_CUSTOM_PITCH_EXP_DESC);
  image.rowPitch = !usm                             ? image.rowBytes()
                   : custom && custom->rowPitch > 0 ? custom->rowPitch
                                                    : rowPitchFor(image.rowBytes(), device);
  image.slicePitch =
      usm && custom && custom->slicePitch > 0 ? custom->slicePitch : image.rowPitch * image.size[1];
  if (usm) {
    image.texels = reinterpret_cast<std::uint64_t>(usm->ptr);
    checkTexelsFit(image, context, device);
  }
}

void createImage(ze_context_handle_t contextHandle, ze_device_handle_t deviceHandle,
                 const ze_image_desc_t *desc, const Image *viewed, ze_image_handle_t *out) {
  const auto device = get<Device>(deviceHandle);
  const auto context = getContextOf(contextHandle, *device);
  required(out);
  checkHasImages(*device);
  ImageDescriptor descriptor = checkedImage(desc);
  if (viewed) {
    checkSameContext(*viewed, *context);
    checkViewFits(descriptor, viewed->descriptor);
    descriptor.texels = viewed->descriptor.texels;
    descriptor.rowPitch = viewed->descriptor.rowPitch;
    descriptor.slicePitch = viewed->descriptor.slicePitch;
  } else {
    layOut(descriptor, desc, *context, *device);
  }
  checkTexelsAligned(descriptor);
  const auto *bindless =
      extension<ze_image_bindless_exp_desc_t>(desc, ZE_STRUCTURE_TYPE_BINDLESS_IMAGE_EXP_DESC);
  const std::uint32_t samplerBits = bindless ? checkedSamplerOf(*bindless) : 0;

  std::vector<MemoryObject> memory;
  const auto reserve = [&](MemoryKind kind, std::uint64_t size) {
    require(size <= maxAllocationBytes(*device), ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
    void *address =
        allocateMemory({.size = size, .kind = kind, .context = context->id, .device = device.get()},
                       sampler::allBits + 1);
    return memory.emplace_back(findMemoryObject(reinterpret_cast<std::uint64_t>(address)).value())
        .begin;
  };
  const std::uint64_t address = reserve(MemoryKind::ImageHandle, sizeof descriptor);
  if (descriptor.texels == 0)
    descriptor.texels = reserve(MemoryKind::Image, descriptor.slicePitch * descriptor.size[2]);
  runtime().engine->copy(reinterpret_cast<void *>(address), &descriptor, sizeof descriptor);

  Image &image = create<Image>(out, context);
  image.descriptor = descriptor;
  image.address = address | samplerBits;
  image.bindless = bindless && (bindless->flags & ZE_IMAGE_BINDLESS_EXP_FLAG_BINDLESS);
  image.memory = std::move(memory);
}

void ImageCreate(ze_context_handle_t context, ze_device_handle_t device,
                 const ze_image_desc_t *desc, ze_image_handle_t *out) {
  createImage(context, device, desc, nullptr, out);
}

void ImageViewCreateExt(ze_context_handle_t context, ze_device_handle_t device,
                        const ze_image_desc_t *desc, ze_image_handle_t viewed,
                        ze_image_handle_t *out) {
  createImage(context, device, desc, get<Image>(viewed).get(), out);
}

/// A command that still needs the image is found as one that needs freed memory.
void ImageDestroy(ze_image_handle_t handle) {
  const auto image = get<Image>(handle);
  destroy<Image>(handle);
  for (const MemoryObject &object : image->memory)
    freeMemory(object);
}

void ImageGetDeviceOffsetExp(ze_image_handle_t handle, uint64_t *offset) {
  const auto image = get<Image>(handle);
  requireValid(image->bindless, "the image is not bindless", ZE_RESULT_ERROR_NOT_AVAILABLE);
  required(offset) = image->address;
}

void ImageGetMemoryPropertiesExp(ze_image_handle_t handle, ze_image_memory_properties_exp_t *out) {
  const ImageDescriptor image = get<Image>(handle)->descriptor;
  auto &properties = cleared(out, ZE_STRUCTURE_TYPE_IMAGE_MEMORY_EXP_PROPERTIES);
  properties.size = image.slicePitch * image.size[2];
  properties.rowPitch = image.rowPitch;
  properties.slicePitch = image.slicePitch;
}

void ImageGetAllocPropertiesExt(ze_context_handle_t context, ze_image_handle_t handle,
                                ze_image_allocation_ext_properties_t *out) {
  const auto image = get<Image>(handle);
  checkSameContext(*image, *get<Context>(context));
  cleared(out, ZE_STRUCTURE_TYPE_IMAGE_ALLOCATION_EXT_PROPERTIES).id = image->memory.back().id;
}

/// All images are always resident.
void ContextMakeImageResident(ze_context_handle_t context, ze_device_handle_t device,
                              ze_image_handle_t image) {
  checkSameContext(*get<Image>(image), *getContextOf(context, *get<Device>(device)));
}

void ContextEvictImage(ze_context_handle_t context, ze_device_handle_t device,
                       ze_image_handle_t image) {
  ContextMakeImageResident(context, device, image);
}

void SamplerCreate(ze_context_handle_t context, ze_device_handle_t device,
                   const ze_sampler_desc_t *desc, ze_sampler_handle_t *out) {
  const std::uint32_t bits = checkedSampler(checked(desc, ZE_STRUCTURE_TYPE_SAMPLER_DESC));
  create<Sampler>(out, getContextOf(context, *get<Device>(device))).bits = bits;
}

} // namespace

void addImageCalls(Dispatch &table) {
  table.Device.pfnGetImageProperties = EMU_ENTRY(DeviceGetImageProperties);
  table.Mem.pfnGetPitchFor2dImage = EMU_ENTRY(MemGetPitchFor2dImage);
  table.Image.pfnGetProperties = EMU_ENTRY(ImageGetProperties);
  table.Image.pfnCreate = EMU_ENTRY(ImageCreate);
  table.Image.pfnViewCreateExt = table.ImageExp.pfnViewCreateExp = EMU_ENTRY(ImageViewCreateExt);
  table.Image.pfnDestroy = EMU_ENTRY(ImageDestroy);
  table.Image.pfnGetAllocPropertiesExt = EMU_ENTRY(ImageGetAllocPropertiesExt);
  table.ImageExp.pfnGetDeviceOffsetExp = EMU_ENTRY(ImageGetDeviceOffsetExp);
  table.ImageExp.pfnGetMemoryPropertiesExp = EMU_ENTRY(ImageGetMemoryPropertiesExp);
  table.Context.pfnMakeImageResident = EMU_ENTRY(ContextMakeImageResident);
  table.Context.pfnEvictImage = EMU_ENTRY(ContextEvictImage);
  table.Sampler.pfnCreate = EMU_ENTRY(SamplerCreate);
  table.Sampler.pfnDestroy = entry<destroy<Sampler>>("zeSamplerDestroy");
}

} // namespace emu
