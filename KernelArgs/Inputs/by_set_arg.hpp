// A route for echo.hpp: handler::set_arg. The kernels are free functions
// (sycl_ext_oneapi_free_function_kernels), since only those have parameters in a defined order.
#pragma once

#include "echo.hpp"

#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/kernel_bundle.hpp>

namespace experimental = sycl::ext::oneapi::experimental;

template <typename T>
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((experimental::single_task_kernel))
// NOLINTNEXTLINE(misc-definitions-in-headers): the compiler makes a kernel of each instance.
void echoKernel(void *echo, T value, std::uint32_t next) {
  static_cast<Echo<T> *>(echo)->record(value, next);
}

struct BySetArg {
  static constexpr const char *name = "set_arg";
  template <typename T> static void launch(const T &value, Echo<T> *echo) {
    const sycl::kernel kernel =
        experimental::get_kernel_bundle<echoKernel<T>, sycl::bundle_state::executable>(
            suite::queue().get_context())
            .template ext_oneapi_get_kernel<echoKernel<T>>();
    suite::queue().submit([&](sycl::handler &handler) {
      // Out of order, since the index decides.
      handler.set_arg(2, nextParameter);
      handler.set_arg(0, static_cast<void *>(echo));
      handler.set_arg(1, value);
      handler.single_task(kernel);
    });
  }
};
