// Virtual and physical memory on the GPU. CUDA maps an allocation only from its start, and unmaps
// it only whole, so each page is an allocation of its own.
#pragma once

#include "core/memory_map.h"
#include "engines/cuda/gpu.h"

namespace emu {

/// Needs the driver's lock.
class GpuPages {
public:
  explicit GpuPages(const Gpu &gpu);

  std::uint64_t pageBytes() const { return page; }

  // Each gives an address, or zero.
  std::uint64_t reserve(std::uint64_t size) const;
  std::uint64_t allocate(std::uint64_t size);

  void release(std::uint64_t begin, std::uint64_t size);
  void map(std::uint64_t begin, std::uint64_t size, std::uint64_t physical) const;
  void unmap(std::uint64_t begin, std::uint64_t size) const;
  void protect(const MemoryObject &piece) const;

private:
  const Gpu &gpu;
  std::uint64_t page = 0;
  std::map<std::uint64_t, std::uint64_t> allocations; ///< CUDA's handles, by physical address.
};

} // namespace emu
