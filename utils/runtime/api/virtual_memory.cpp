// Virtual and physical memory.
#include "api/entry.h"
#include "api/external_memory.h"
#include "checks/reservations.h"

namespace emu {
namespace {

using Access = ze_memory_access_attribute_t;

bool isWholePages(std::uint64_t number) { return number % engineInfo().pageBytes == 0; }

/// The beginning of a range that has to be whole, reserved pages of the context.
std::uint64_t reservedPages(ze_context_handle_t context, const void *pointer, std::size_t size) {
  const auto owner = get<Context>(context);
  const auto begin = reinterpret_cast<std::uint64_t>(&required(static_cast<const char *>(pointer)));
  require(size > 0, ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
  requireValid(isWholePages(begin), "the range does not begin at a page",
               ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT);
  requireValid(isWholePages(size), "the range is no whole number of pages",
               ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
  checkReserved(begin, size, *owner);
  return begin;
}

void VirtualMemQueryPageSize(ze_context_handle_t context, ze_device_handle_t device, size_t size,
                             size_t *pageSize) {
  getContextOf(context, *get<Device>(device));
  require(size > 0, ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
  required(pageSize) = engineInfo().pageBytes;
}

/// As with USM, a size that cannot be had is no finding.
void VirtualMemReserve(ze_context_handle_t handle, const void *start, size_t size, void **out) {
  const auto context = get<Context>(handle);
  required(out) = nullptr;
  require(size > 0 && isWholePages(size), ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
  const auto wish = reinterpret_cast<std::uint64_t>(start);
  *out = reinterpret_cast<void *>(
      runtime().virtualMemory.reserve(isWholePages(wish) ? wish : 0, size, *context));
  require(*out != nullptr, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
}

void VirtualMemFree(ze_context_handle_t context, const void *pointer, size_t size) {
  const std::uint64_t begin = reservedPages(context, pointer, size);
  requireValid(runtime().virtualMemory.isReservation(begin, size),
               "the range is not exactly one reservation");
  runtime().virtualMemory.free(begin, size);
}

void VirtualMemSetAccessAttribute(ze_context_handle_t context, const void *pointer, size_t size,
                                  Access access) {
  checkAtMost("access", access, ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY);
  runtime().virtualMemory.setAccess(reservedPages(context, pointer, size), size, access);
}

void VirtualMemGetAccessAttribute(ze_context_handle_t context, const void *pointer, size_t size,
                                  Access *access, size_t *alikeBytes) {
  const auto accessOf = [](const MemoryObject &piece) {
    return !piece.accessible ? ZE_MEMORY_ACCESS_ATTRIBUTE_NONE
           : piece.readOnly  ? ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY
                             : ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE;
  };
  const std::vector<MemoryObject> pieces = piecesIn(reservedPages(context, pointer, size), size);
  required(access) = accessOf(pieces.front());
  const auto unlike = std::ranges::find_if(
      pieces, [&](const MemoryObject &piece) { return accessOf(piece) != *access; });
  required(alikeBytes) = unlike == pieces.end() ? size : unlike->begin - pieces.front().begin;
}

std::shared_ptr<PhysicalMemory> getPhysical(ze_context_handle_t context,
                                            ze_physical_mem_handle_t handle) {
  auto memory = get<PhysicalMemory>(handle);
  checkSameContext(*memory, *get<Context>(context));
  return memory;
}

void VirtualMemMap(ze_context_handle_t context, const void *pointer, size_t size,
                   ze_physical_mem_handle_t physical, size_t offset, Access access) {
  const MemoryObject block = getPhysical(context, physical)->block;
  checkAtMost("access", access, ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY);
  const std::uint64_t begin = reservedPages(context, pointer, size);
  requireValid(isWholePages(offset), "the offset is no whole number of pages",
               ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT);
  checkMapping(begin, size, block, offset);
  runtime().virtualMemory.map(begin, size, block, offset);
  runtime().virtualMemory.setAccess(begin, size, access);
}

void VirtualMemUnmap(ze_context_handle_t context, const void *pointer, size_t size) {
  runtime().virtualMemory.unmap(reservedPages(context, pointer, size), size);
}

void PhysicalMemCreate(ze_context_handle_t contextHandle, ze_device_handle_t deviceHandle,
                       ze_physical_mem_desc_t *desc, ze_physical_mem_handle_t *out) {
  checkAtMost("flags", checked(desc, ZE_STRUCTURE_TYPE_PHYSICAL_MEM_DESC).flags, 0x3);
  if (desc->flags & ZE_PHYSICAL_MEM_FLAG_ALLOCATE_ON_HOST)
    refuse(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
           {FindingKind::Unsupported, "physical memory on the host is not emulated"});
  const auto device = get<Device>(deviceHandle);
  const auto context = getContextOf(contextHandle, *device);
  required(out) = nullptr;
  require(desc->size > 0 && isWholePages(desc->size), ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
  const void *address = allocateAsDescribed(
      desc, {.size = desc->size, .kind = MemoryKind::Physical, .device = device.get()},
      engineInfo().pageBytes);
  create<PhysicalMemory>(out, context).block =
      findMemoryObject(reinterpret_cast<std::uint64_t>(address)).value();
}

void PhysicalMemGetProperties(ze_context_handle_t context, ze_physical_mem_handle_t handle,
                              ze_physical_mem_properties_t *out) {
  const MemoryObject block = getPhysical(context, handle)->block;
  cleared(out, ZE_STRUCTURE_TYPE_PHYSICAL_MEM_PROPERTIES).id = block.id;
  out->size = block.size;
  exportIfAsked(out, block);
}

void PhysicalMemDestroy(ze_context_handle_t context, ze_physical_mem_handle_t handle) {
  const auto memory = getPhysical(context, handle);
  destroy<PhysicalMemory>(handle);
  runtime().files.erase(memory->block.id);
  runtime().virtualMemory.release(memory->block);
}

} // namespace

void addVirtualMemoryCalls(Dispatch &table) {
  auto &calls = table.VirtualMem;
  calls.pfnQueryPageSize = EMU_ENTRY(VirtualMemQueryPageSize);
  calls.pfnReserve = EMU_ENTRY(VirtualMemReserve);
  calls.pfnFree = EMU_ENTRY(VirtualMemFree);
  calls.pfnMap = EMU_ENTRY(VirtualMemMap);
  calls.pfnUnmap = EMU_ENTRY(VirtualMemUnmap);
  calls.pfnSetAccessAttribute = EMU_ENTRY(VirtualMemSetAccessAttribute);
  calls.pfnGetAccessAttribute = EMU_ENTRY(VirtualMemGetAccessAttribute);
  table.PhysicalMem.pfnCreate = EMU_ENTRY(PhysicalMemCreate);
  table.PhysicalMem.pfnGetProperties = EMU_ENTRY(PhysicalMemGetProperties);
  table.PhysicalMem.pfnDestroy = EMU_ENTRY(PhysicalMemDestroy);
}

} // namespace emu
