// USM.
#include "api/entry.h"
#include "checks/transfers.h"

#include <bit>

namespace emu {
namespace {

constexpr std::size_t maxAlignment = 1U << 30;
constexpr std::uint64_t pageSize = 4096;

void allocate(MemoryKind kind, ze_context_handle_t context, ze_device_handle_t device, size_t size,
              size_t alignment, void **pointer) {
  get<Context>(context);
  required(pointer) = nullptr;
  require(size > 0 && size <= engineInfo().memoryBytes, ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
  require(alignment == 0 || (std::has_single_bit(alignment) && alignment <= maxAlignment),
          ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT);
  runtime().heap.reclaim(runtime().scheduler.oldestPendingTask());
  *pointer = runtime().heap.allocate({.size = size,
                                      .kind = kind,
                                      .context = get<Context>(context)->id,
                                      .device = device ? get<Device>(device).get() : nullptr},
                                     alignment);
  require(*pointer != nullptr, kind == MemoryKind::Host ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                                        : ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
}

template <typename Desc> void checkAllocation(const Desc *desc, ze_structure_type_t type) {
  checked(desc, type);
  if (findInChain(desc, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD) ||
      findInChain(desc, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_DESC))
    refuse(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
           {FindingKind::Unsupported, "external memory is not emulated"});
}

void MemAllocDevice(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *desc,
                    size_t size, size_t alignment, ze_device_handle_t device, void **pointer) {
  checkAllocation(desc, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  get<Device>(device);
  allocate(MemoryKind::Device, context, device, size, alignment, pointer);
}

void MemAllocHost(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *desc, size_t size,
                  size_t alignment, void **pointer) {
  checkAllocation(desc, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  allocate(MemoryKind::Host, context, nullptr, size, alignment, pointer);
}

void MemAllocShared(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *deviceDesc,
                    const ze_host_mem_alloc_desc_t *hostDesc, size_t size, size_t alignment,
                    ze_device_handle_t device, void **pointer) {
  checkAllocation(deviceDesc, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  checkAllocation(hostDesc, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  if (device)
    get<Device>(device);
  allocate(MemoryKind::Shared, context, device, size, alignment, pointer);
}

void MemFree(ze_context_handle_t context, void *pointer) {
  get<Context>(context);
  required(static_cast<char *>(pointer));
  checkFree(context, pointer);
  runtime().heap.free(*findMemoryObject(reinterpret_cast<std::uint64_t>(pointer)),
                      runtime().scheduler.nextTaskNumber());
}

void MemFreeExt(ze_context_handle_t context, const ze_memory_free_ext_desc_t *desc, void *pointer) {
  // A kernel can reach any allocation, so every pending command may be using this one.
  if (checked(desc, ZE_STRUCTURE_TYPE_MEMORY_FREE_EXT_DESC).freePolicy != 0)
    for (const auto &stream : std::vector(runtime().scheduler.busyStreams()))
      runtime().scheduler.drain(stream, Scheduler::forever, *get<Context>(context));
  MemFree(context, pointer);
}

std::optional<MemoryObject> liveBlock(ze_context_handle_t context, const void *pointer) {
  get<Context>(context);
  const auto address = reinterpret_cast<std::uint64_t>(pointer);
  const auto block = findMemoryObject(address);
  return block && !block->freed && block->holds(address) &&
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
  properties.type = block->kind == MemoryKind::Device ? ZE_MEMORY_TYPE_DEVICE
                    : block->kind == MemoryKind::Host ? ZE_MEMORY_TYPE_HOST
                                                      : ZE_MEMORY_TYPE_SHARED;
  properties.id = block->id;
  properties.pageSize = pageSize;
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
  get<Context>(context);
  get<Device>(device);
  checkAccess({"the range", pointer, size});
}

void ContextEvictMemory(ze_context_handle_t context, ze_device_handle_t device, void *pointer,
                        size_t size) {
  ContextMakeMemoryResident(context, device, pointer, size);
}

} // namespace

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
