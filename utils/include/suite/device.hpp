// The device under test: its queue, and USM that frees itself.
#pragma once

// The whole of sycl.hpp takes half as long again to compile, but older releases have nothing less.
#if __has_include(<sycl/detail/core.hpp>)
#include <sycl/detail/core.hpp>
#include <sycl/properties/queue_properties.hpp>
#include <sycl/usm.hpp>
#else
#include <sycl/sycl.hpp>
#endif

#include "cases.hpp"

#include <cstddef>
#include <exception>
#include <new>

namespace suite {

/// An in-order queue on the device that the harness chose. `wait_and_throw` rethrows its errors.
inline sycl::queue &queue() {
  // Never destroyed: the order of static destructors against libsycl's shutdown is unspecified.
  static auto *const shared = new sycl::queue(
      [](const sycl::exception_list &errors) {
        for (const std::exception_ptr &error : errors)
          std::rethrow_exception(error);
      },
      sycl::property::queue::in_order());
  return *shared;
}

/// Skips the case, and returns false, on a device without the aspect.
inline bool needs(Case &c, sycl::aspect aspect, const char *name) {
  const bool present = queue().get_device().has(aspect);
  if (!present)
    c.skip(std::string("the device lacks aspect ") + name);
  return present;
}

/// An uninitialised USM array. Kernels capture `get()`.
template <typename T> class Usm {
public:
  explicit Usm(std::size_t count, sycl::usm::alloc kind = sycl::usm::alloc::shared)
      : pointer(sycl::malloc<T>(count, queue(), kind)), count(count) {
    if (!pointer)
      throw std::bad_alloc();
  }
  Usm(const Usm &) = delete;
  Usm &operator=(const Usm &) = delete;
  ~Usm() { sycl::free(pointer, queue()); }

  [[nodiscard]] T *get() const { return pointer; }
  [[nodiscard]] std::size_t size() const { return count; }
  T &operator[](std::size_t index) const { return pointer[index]; }
  [[nodiscard]] T *begin() const { return pointer; }
  [[nodiscard]] T *end() const { return pointer + count; }

private:
  T *pointer;
  std::size_t count;
};

} // namespace suite
