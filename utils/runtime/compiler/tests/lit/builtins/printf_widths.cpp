// An argument of printf that is wider or narrower than its conversion does not shift the others.
//
// REQUIRES: reference-runtime && !level_zero_v2_adapter
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out | FileCheck %s --match-full-lines
// CHECK: 7 8 -9 2.5 10
// CHECK-NEXT: text 01,02,03,04

#include <suite/device.hpp>

#include <sycl/ext/oneapi/experimental/builtins.hpp>

using Four = int __attribute__((ext_vector_type(4)));

int main() {
  suite::queue().single_task([] {
    sycl::ext::oneapi::experimental::printf("%u %d %ld %.1f %d\n", 7UL, 8, -9, 2.5F, 10L);
    sycl::ext::oneapi::experimental::printf("%s %02v4hld\n", "text", Four{1, 2, 3, 4});
  });
  suite::queue().wait_and_throw();
}
