// An assert that fails in a kernel names its expression and work-item and ends the program; one
// that holds does nothing (sycl_ext_oneapi_assert).
//
// RUN: %{build} -DSYCL_FALLBACK_ASSERT=1 -o %t.out
// RUN: %{run} %t.out | FileCheck %s --check-prefix=HOLDS
// RUN: ! %{run} %t.out fail > %t.log 2>&1
// RUN: %{run-aux} FileCheck %s --check-prefix=FAILS --input-file=%t.log

#include <sycl/sycl.hpp>

#include <cassert>
#include <cstdio>

int main(int argc, char **) {
  const std::size_t culprit = argc > 1 ? 5 : 100;
  sycl::queue queue;
  queue.parallel_for(sycl::nd_range<1>(8, 4),
                     [=](sycl::nd_item<1> item) { assert(item.get_global_id(0) != culprit); });
  // FAILS: assert.cpp:[[@LINE-1]]: {{.*}}global id: [5,0,0], local id: [1,0,0]
  // FAILS-SAME: Assertion `item.get_global_id(0) != culprit` failed
  queue.wait_and_throw();
  std::puts("the kernel is complete");
  // HOLDS: the kernel is complete
}
