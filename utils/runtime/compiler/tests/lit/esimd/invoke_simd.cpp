// invoke_simd is not supported, and the finding says so.
//
// REQUIRES: reference-runtime
// RUN: %{build} -fno-sycl-device-code-split-esimd -Xclang -fsycl-allow-func-ptr -o %t.out
// RUN: %{run} not %t.out 2>&1 | FileCheck %s
// CHECK: error: unsupported: the kernel uses invoke_simd

#include <suite/esimd.hpp>

#include <sycl/ext/oneapi/experimental/invoke_simd.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;
using Floats = oneapi::simd<float, 16>;

[[intel::device_indirectly_callable]] SYCL_EXTERNAL Floats __regcall
same(Floats x) SYCL_ESIMD_FUNCTION {
  return x;
}

int main() {
  const suite::Usm<float> results(16);
  const auto kernel = [p = results.get()](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
    p[item.get_local_id(0)] = oneapi::invoke_simd(item.get_sub_group(), same, 1.0F);
  };
  suite::queue().parallel_for(sycl::nd_range<1>(16, 16), kernel).wait();
}
