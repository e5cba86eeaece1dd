// Compiles only if the headers give device_ptr an address space of its own.
#define __ENABLE_USM_ADDR_SPACE__
#include <suite/device.hpp>

#include <sycl/ext/intel/usm_pointers.hpp>

static_assert(!std::is_same_v<sycl::ext::intel::decorated_device_ptr<int>::pointer,
                              sycl::decorated_global_ptr<int>::pointer>);
