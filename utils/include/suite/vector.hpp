// sycl::vec with its conversions, whose headers differ from release to release.
#pragma once

#if __has_include(<sycl/vector.hpp>)
#include <sycl/vector.hpp>
#else
#include <sycl/types.hpp>
#endif

#if __has_include(<sycl/detail/vector_convert.hpp>)
#include <sycl/detail/vector_convert.hpp>
#endif
