// An argument of printf that is wider or narrower than its conversion does not shift the others.
//
// REQUIRES: emulator && !level_zero_v2_adapter
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out | FileCheck %s --match-full-lines
// CHECK: 7 8 -9 2.5 10

#include <suite/device.hpp>

#include <sycl/ext/oneapi/experimental/builtins.hpp>

int main() {
  suite::queue().single_task([] {
    sycl::ext::oneapi::experimental::printf("%u %d %ld %.1f %d\n", 7UL, 8, -9, 2.5F, 10L);
  });
  suite::queue().wait_and_throw();
}
