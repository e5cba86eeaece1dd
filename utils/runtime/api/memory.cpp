// USM.
#include "api/memory.h"

#include "api/entry.h"
#include "api/external_memory.h"
#include "checks/transfers.h"

#include <bit>

namespace emu {
namespace {

constexpr std::size_t maxAlignment = 1U << 30;

/// What the descriptors ask of an allocation.
struct Wishes {
  bool pastLimit = false, readOnly = false;
  const void *external = nullptr; ///< The descriptor that asks to import or export it.
};

void readCommonWishes(const void *desc, Wishes &wishes) {
  if (isExternal(desc) || findInChain(desc, ZE_STRUCTURE_TYPE_EXTERNAL_MEMMAP_SYSMEM_EXT_DESC))
    wishes.external = desc;
  wishes.pastLimit |=
      findInChain(desc, ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC) != nullptr;
}

Wishes wishesOf(const ze_device_mem_alloc_desc_t *desc) {
  checkAtMost("flags", checked(desc, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC).flags, 0x7);
  requireValid(desc->ordinal == 0, "the device has no memory of this ordinal");
  Wishes wishes;
  readCommonWishes(desc, wishes);
  return wishes;
}

Wishes wishesOf(const ze_host_mem_alloc_desc_t *desc, Wishes wishes = {}) {
  checkAtMost("flags", checked(desc, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC).flags, 0x1f);
  wishes.readOnly = desc->flags & ZE_HOST_MEM_ALLOC_FLAG_MEM_READ_ONLY;
  readCommonWishes(desc, wishes);
  return wishes;
}

/// A size or an alignment that cannot be had is no finding: SYCL answers it with a null pointer.
void allocate(MemoryKind kind, Wishes wishes, ze_context_handle_t handle, const Device *device,
              size_t size, size_t alignment, void **pointer) {
  const auto context = device ? getContextOf(handle, *device) : get<Context>(handle);
  required(pointer) = nullptr;
  const std::uint64_t limit =
      device && !wishes.pastLimit ? maxAllocationBytes(*device) : engineInfo().memoryBytes;
  require(size > 0 && size <= limit, ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
  require(alignment == 0 || (std::has_single_bit(alignment) && alignment <= maxAlignment),
          ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT);
  if (wishes.external && kind != MemoryKind::Device)
    refuse(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
           {FindingKind::Unsupported, "external memory is emulated only on the device"});
  const MemoryObject object = {.size = size,
                               .kind = kind,
                               .context = context->id,
                               .device = device,
                               .readOnly = wishes.readOnly};
  *pointer = wishes.external ? allocateAsDescribed(wishes.external, object, alignment)
                             : allocateMemory(object, alignment);
}

void MemAllocDevice(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *desc,
                    size_t size, size_t alignment, ze_device_handle_t device, void **pointer) {
  allocate(MemoryKind::Device, wishesOf(desc), context, get<Device>(device).get(), size, alignment,
           pointer);
}

void MemAllocHost(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *desc, size_t size,
                  size_t alignment, void **pointer) {
  allocate(MemoryKind::Host, wishesOf(desc), context, nullptr, size, alignment, pointer);
}

void MemAllocShared(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *deviceDesc,
                    const ze_host_mem_alloc_desc_t *hostDesc, size_t size, size_t alignment,
                    ze_device_handle_t device, void **pointer) {
  allocate(MemoryKind::Shared, wishesOf(hostDesc, wishesOf(deviceDesc)), context,
           device ? get<Device>(device).get() : nullptr, size, alignment, pointer);
}

void MemFree(ze_context_handle_t context, void *pointer) {
  const MemoryObject object =
      checkFree(*get<Context>(context), &required(static_cast<char *>(pointer)));
  requireValid(!runtime().openedMemory.contains(object.id),
               "the memory is another process's, and takes zeMemCloseIpcHandle");
  freeMemory(object);
}

void MemFreeExt(ze_context_handle_t context, const ze_memory_free_ext_desc_t *desc, void *pointer) {
  checkAtMost("freePolicy", checked(desc, ZE_STRUCTURE_TYPE_MEMORY_FREE_EXT_DESC).freePolicy, 0x3);
  // A kernel can reach any allocation, so every pending command may be using this one.
  if (desc->freePolicy != 0)
    runtime().scheduler.drainDevices([](const Device &) { return true; }, *get<Context>(context));
  MemFree(context, pointer);
}

std::optional<MemoryObject> liveBlock(ze_context_handle_t context, const void *pointer) {
  get<Context>(context);
  const auto address = reinterpret_cast<std::uint64_t>(pointer);
  const auto block = findMemoryObject(address);
  return block && !block->freed && block->kind != MemoryKind::Global && !isOfImage(block->kind) &&
                 !block->isUnmapped() && block->holds(address) &&
                 block->context == get<Context>(context)->id
             ? block
             : std::nullopt;
}

void MemGetAllocProperties(ze_context_handle_t context, const void *pointer,
                           ze_memory_allocation_properties_t *out, ze_device_handle_t *device) {
  const auto block = liveBlock(context, pointer);
  auto &properties = cleared(out, ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
  if (device)
    *device = block && block->device ? block->device->handle() : nullptr;
  if (!block)
    return;
  properties.type = block->kind == MemoryKind::Shared ? ZE_MEMORY_TYPE_SHARED
                    : block->kind == MemoryKind::Host ? ZE_MEMORY_TYPE_HOST
                                                      : ZE_MEMORY_TYPE_DEVICE;
  properties.id = block->id;
  properties.pageSize = hostPageBytes;
  exportIfAsked(out, *block);
}

ze_result_t MemGetAddressRange(ze_context_handle_t context, const void *pointer, void **base,
                               size_t *size) {
  const auto block = liveBlock(context, pointer);
  if (!block)
    return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  if (base)
    *base = reinterpret_cast<void *>(block->begin);
  if (size)
    *size = block->size;
  return ZE_RESULT_SUCCESS;
}

/// All memory is always resident.
void ContextMakeMemoryResident(ze_context_handle_t context, ze_device_handle_t device,
                               void *pointer, size_t size) {
  const auto target = get<Device>(device);
  checkRange(rangeAt("the range", AccessKind::Read, pointer, size),
             getContextOf(context, *target)->id, *target);
}

void ContextEvictMemory(ze_context_handle_t context, ze_device_handle_t device, void *pointer,
                        size_t size) {
  ContextMakeMemoryResident(context, device, pointer, size);
}

} // namespace

void *allocateMemory(const MemoryObject &object, std::uint64_t alignment, std::uint64_t offset) {
  runtime().heap.reclaim(runtime().scheduler.oldestPendingTask());
  void *address = runtime().heap.allocate(object, alignment, offset);
  require(address != nullptr, object.kind == MemoryKind::Host
                                  ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                  : ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
  return address;
}

void freeMemory(const MemoryObject &object) {
  for (const auto &observer : runtime().scheduler.observers)
    observer->freeing(object);
  runtime().files.erase(object.id);
  runtime().heap.free(object, runtime().scheduler.nextTaskNumber());
}

void addMemoryCalls(Dispatch &table) {
  table.Mem.pfnAllocDevice = EMU_ENTRY(MemAllocDevice);
  table.Mem.pfnAllocHost = EMU_ENTRY(MemAllocHost);
  table.Mem.pfnAllocShared = EMU_ENTRY(MemAllocShared);
  table.Mem.pfnFree = EMU_ENTRY(MemFree);
  table.Mem.pfnFreeExt = EMU_ENTRY(MemFreeExt);
  table.Mem.pfnGetAllocProperties = EMU_ENTRY(MemGetAllocProperties);
  table.Mem.pfnGetAddressRange = EMU_ENTRY(MemGetAddressRange);
  table.Context.pfnMakeMemoryResident = EMU_ENTRY(ContextMakeMemoryResident);
  table.Context.pfnEvictMemory = EMU_ENTRY(ContextEvictMemory);
}

} // namespace emu
