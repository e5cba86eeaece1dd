// Faults in USM: copies, allocation and pointer queries.
#include "core/memory_map.h"
#include "faults/layer.h"

#include <algorithm>

namespace emu {
namespace {

std::optional<MemoryObject> allocationOf(const void *pointer) {
  return findMemoryObject(reinterpret_cast<std::uint64_t>(pointer));
}

struct Copy {
  void *to;
  const void *from;
  std::size_t size;
};

template <void (*Change)(Copy &)> void changeCopies(Dispatch &table) {
  wrap(table.CommandList.pfnAppendMemoryCopy,
       [](auto append, auto list, void *to, const void *from, size_t size, auto... ordering) {
         Copy copy = {to, from, size};
         Change(copy);
         return append(list, copy.to, copy.from, copy.size, ordering...);
       });
}

void dropTail(Copy &copy) { copy.size -= copy.size % 4; }

void dropBetweenDevices(Copy &copy) {
  const auto to = allocationOf(copy.to), from = allocationOf(copy.from);
  if (to && from && to->kind == MemoryKind::Device && from->kind == MemoryKind::Device)
    copy.size = 0;
}

void ignoreOffset(Copy &copy) {
  if (const auto to = allocationOf(copy.to))
    copy.to = reinterpret_cast<void *>(to->begin);
}

void roundUp(Copy &copy) {
  const std::size_t rounded = (copy.size + 3) / 4 * 4;
  const auto fits = [&](const void *pointer) {
    const auto allocation = allocationOf(pointer);
    return allocation && reinterpret_cast<std::uint64_t>(pointer) + rounded <=
                             allocation->begin + allocation->size;
  };
  if (fits(copy.to) && fits(copy.from))
    copy.size = rounded;
}

/// Plain host memory is reached through an aligned address, and the rest of the offset is lost.
void alignHostPointer(Copy &copy) {
  if (!allocationOf(copy.from))
    copy.from =
        static_cast<const char *>(copy.from) - reinterpret_cast<std::uintptr_t>(copy.from) % 4;
}

struct Request {
  std::size_t size, alignment;
};

template <void (*Change)(Request &)> void changeAllocations(Dispatch &table) {
  const auto changed = [](auto allocate, auto context, auto desc, size_t size, size_t alignment,
                          auto... rest) {
    Request request = {size, alignment};
    Change(request);
    return allocate(context, desc, request.size, request.alignment, rest...);
  };
  wrap(table.Mem.pfnAllocDevice, changed);
  wrap(table.Mem.pfnAllocHost, changed);
  wrap(table.Mem.pfnAllocShared,
       [](auto allocate, auto context, auto deviceDesc, auto hostDesc, auto... rest) {
         const auto withHostDesc = [&](auto, auto, auto... others) {
           return allocate(context, deviceDesc, hostDesc, others...);
         };
         return decltype(changed)()(withHostDesc, context, deviceDesc, rest...);
       });
}

void capAlignment(Request &request) {
  request.alignment = std::min<size_t>(request.alignment, 256);
}

void wrapSize(Request &request) { request.size = std::max(std::uint32_t(request.size), 1U); }

template <void (*Change)(const void *, ze_memory_type_t &)> void changeKinds(Dispatch &table) {
  wrap(table.Mem.pfnGetAllocProperties,
       [](auto query, auto context, const void *pointer, auto properties, auto device) {
         const ze_result_t result = query(context, pointer, properties, device);
         if (result == ZE_RESULT_SUCCESS)
           Change(pointer, properties->type);
         return result;
       });
}

void sharedAsHost(const void *, ze_memory_type_t &type) {
  if (type == ZE_MEMORY_TYPE_SHARED)
    type = ZE_MEMORY_TYPE_HOST;
}

void interiorAsUnknown(const void *pointer, ze_memory_type_t &type) {
  const auto allocation = allocationOf(pointer);
  if (allocation && allocation->begin != reinterpret_cast<std::uint64_t>(pointer))
    type = ZE_MEMORY_TYPE_UNKNOWN;
}

void plainAsHost(const void *, ze_memory_type_t &type) {
  if (type == ZE_MEMORY_TYPE_UNKNOWN)
    type = ZE_MEMORY_TYPE_HOST;
}

/// An alignment of zero asks for the default one.
void refuseDefaultAlignment(Request &request) {
  if (request.alignment == 0)
    request.alignment = 3;
}

void clobberOnPrefetch(Dispatch &table) {
  wrap(table.CommandList.pfnAppendMemoryPrefetch,
       [](auto, auto list, const void *pointer, size_t size) {
         const char zero = 0;
         return soundDispatch().CommandList.pfnAppendMemoryFill(
             list, const_cast<void *>(pointer), &zero, 1, size > 0, nullptr, 0, nullptr);
       });
}

} // namespace

std::span<const Fault> memoryFaults() {
  static constexpr Fault faults[] = {
      {"copy-tail-dropped", changeCopies<dropTail>},
      {"copy-device-to-device-dropped", changeCopies<dropBetweenDevices>},
      {"copy-offset-ignored", changeCopies<ignoreOffset>},
      {"copy-overrun", changeCopies<roundUp>},
      {"copy-host-pointer-aligned", changeCopies<alignHostPointer>},
      {"alignment-ignored", changeAllocations<capAlignment>},
      {"huge-allocation-wraps", changeAllocations<wrapSize>},
      {"pointer-kind-wrong", changeKinds<sharedAsHost>},
      {"pointer-interior-unknown", changeKinds<interiorAsUnknown>},
      {"pointer-plain-taken-for-usm", changeKinds<plainAsHost>},
      {"alignment-zero-refused", changeAllocations<refuseDefaultAlignment>},
      {"prefetch-clobbers", clobberOnPrefetch},
  };
  return faults;
}

} // namespace emu
