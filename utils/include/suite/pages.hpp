// Virtual memory that frees itself, counted in pages (sycl_ext_oneapi_virtual_mem).
#pragma once

#include "device.hpp"

#include <sycl/ext/oneapi/virtual_mem/physical_mem.hpp>
#include <sycl/ext/oneapi/virtual_mem/virtual_mem.hpp>

namespace suite {

namespace experimental = sycl::ext::oneapi::experimental;
using Access = experimental::address_access_mode;

inline sycl::context context() { return queue().get_context(); }
inline std::size_t pageBytes() { return experimental::get_mem_granularity(context()); }
inline std::size_t pageInts() { return pageBytes() / sizeof(int); }

inline experimental::physical_mem physicalPages(std::size_t pages) {
  return {queue(), pages * pageBytes()};
}

class Reservation {
public:
  explicit Reservation(std::size_t pages, const int *wish = nullptr)
      : bytes(pages * pageBytes()),
        begin(experimental::reserve_virtual_mem(reinterpret_cast<std::uintptr_t>(wish), bytes,
                                                context())) {}
  Reservation(const Reservation &) = delete;
  ~Reservation() { experimental::free_virtual_mem(begin, bytes, context()); }

  [[nodiscard]] int *page(std::size_t index) const {
    return reinterpret_cast<int *>(begin + index * pageBytes());
  }

private:
  std::size_t bytes;
  std::uintptr_t begin;
};

class Mapping {
public:
  Mapping(const experimental::physical_mem &memory, int *at, std::size_t pages,
          Access mode = Access::read_write, std::size_t firstPage = 0)
      : bytes(pages * pageBytes()), begin(memory.map(reinterpret_cast<std::uintptr_t>(at), bytes,
                                                     mode, firstPage * pageBytes())) {}
  Mapping(const Mapping &) = delete;
  ~Mapping() { experimental::unmap(begin, bytes, context()); }

  [[nodiscard]] int *get() const { return static_cast<int *>(begin); }

private:
  std::size_t bytes;
  void *begin;
};

} // namespace suite
