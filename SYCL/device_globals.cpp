// A device_global starts as zero, keeps its value from one kernel to the next, and can be copied to
// and from the host (sycl_ext_oneapi_device_global).
//
// REQUIRES: aspect-usm_shared_allocations, aspect-usm_device_allocations
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/expect.hpp"

#include <sycl/ext/oneapi/device_global/device_global.hpp>

namespace experimental = sycl::ext::oneapi::experimental;

experimental::device_global<int[4]> plain;
// This one lies in the device's module. The other is a pointer to USM.
experimental::device_global<int[4],
                            decltype(experimental::properties(experimental::device_image_scope))>
    inImage;

template <auto &Global> void check(suite::Case &c) {
  const auto addOne = [&](std::array<int, 4> before) {
    expect(
        c, 4,
        [](sycl::handler &h, int *out) {
          h.parallel_for(4, [=](sycl::id<1> i) { out[i] += Global[i]++; });
        },
        [&](int i) { return before[i]; });
  };
  addOne({0, 0, 0, 0});
  addOne({1, 1, 1, 1});
  const int middle[] = {-20, -30};
  suite::queue().copy(middle, Global, 2, 1).wait_and_throw();
  addOne({2, -20, -30, 2});
  int last[2] = {};
  suite::queue().copy(Global, last, 2, 2).wait_and_throw();
  c.each("copied out", last, 2, [](int i) { return i == 0 ? -29 : 3; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("plain", check<plain>);
  cases.run("device-image-scope", check<inImage>);
  return cases.finish();
}
