#include "engines/cuda/gpu_pages.h"

namespace emu {
namespace {

constexpr std::uint64_t noFlags = 0;
constexpr int leastGranularity = 0; // CU_MEM_ALLOC_GRANULARITY_MINIMUM

/// CUmemLocation
struct Location {
  int type = 1; // CU_MEM_LOCATION_TYPE_DEVICE
  int device = 0;
};

/// CUmemAllocationProp
struct AllocationProperties {
  int type = 1; // CU_MEM_ALLOCATION_TYPE_PINNED
  int handleTypes = 0;
  Location location;
  void *windowsData = nullptr;
  std::uint64_t flags = 0;
};
constexpr AllocationProperties onFirstDevice;

/// CUmemAccessDesc
struct AccessDescriptor {
  Location location;
  enum : int { None = 0, Read = 1, ReadWrite = 3 } flags; // CUmemAccess_flags
};

} // namespace

GpuPages::GpuPages(const Gpu &gpu) : gpu(gpu) {
  gpu.require("cuMemGetAllocationGranularity", &page, &onFirstDevice, leastGranularity);
}

std::uint64_t GpuPages::reserve(std::uint64_t size) const {
  std::uint64_t begin = 0;
  const Gpu::Status status =
      gpu.call("cuMemAddressReserve", &begin, size, page, std::uint64_t{0}, noFlags);
  return status == Gpu::success ? begin : 0;
}

std::uint64_t GpuPages::allocate(std::uint64_t size) {
  const std::uint64_t begin = reserve(size);
  if (begin == 0)
    return 0;
  for (std::uint64_t at = begin; at < begin + size; at += page) {
    std::uint64_t allocation = 0;
    if (gpu.call("cuMemCreate", &allocation, page, &onFirstDevice, noFlags) != Gpu::success) {
      release(begin, size);
      return 0;
    }
    allocations[at] = allocation;
    map(at, page, at);
  }
  protect({.begin = begin, .size = size});
  return begin;
}

void GpuPages::release(std::uint64_t begin, std::uint64_t size) {
  for (std::uint64_t at = begin; at < begin + size && allocations.contains(at); at += page) {
    unmap(at, page);
    gpu.call("cuMemRelease", allocations.extract(at).mapped());
  }
  gpu.call("cuMemAddressFree", begin, size);
}

void GpuPages::map(std::uint64_t begin, std::uint64_t size, std::uint64_t physical) const {
  for (std::uint64_t offset = 0; offset < size; offset += page)
    gpu.require("cuMemMap", begin + offset, page, std::uint64_t{0},
                allocations.at(physical + offset), noFlags);
}

void GpuPages::unmap(std::uint64_t begin, std::uint64_t size) const {
  for (std::uint64_t offset = 0; offset < size; offset += page)
    gpu.require("cuMemUnmap", begin + offset, page);
}

void GpuPages::protect(const MemoryObject &piece) const {
  const AccessDescriptor access = {.flags = !piece.accessible ? AccessDescriptor::None
                                            : piece.readOnly  ? AccessDescriptor::Read
                                                              : AccessDescriptor::ReadWrite};
  gpu.require("cuMemSetAccess", piece.begin, piece.size, &access, std::size_t{1});
}

} // namespace emu
