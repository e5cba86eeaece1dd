// SIGQUIT shows where each work-item of an endless kernel is.
//
// REQUIRES: emulator && !level_zero_v2_adapter
// RUN: %{build} -g -o %t.out
// RUN: %{run} %t.out 2>&1 | FileCheck %s

#include <suite/device.hpp>

#include <sycl/group_barrier.hpp>

#include <csignal>
#include <unistd.h>

int main() {
  const suite::Usm<unsigned> counter(1);
  counter[0] = 0;
  // CHECK: kernel {{.*}}Endless{{.*}}: 1 of 1 work-groups begun
  // CHECK: work-group (0, 0, 0)
  // CHECK-DAG: work-item (5, 0, 0) polls memory in the loop at {{.*}}state_dump.cpp:[[@LINE+5]]
  // CHECK-DAG: work-items (6, 0, 0) to (7, 0, 0) waits at {{.*}}state_dump.cpp:[[@LINE+6]]
  volatile unsigned *steps = counter.get();
  suite::queue().parallel_for<class Endless>(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) {
    if (item.get_local_id(0) == 5)
      while ((*steps = *steps | 1) != 0) {
      }
    sycl::group_barrier(item.get_group());
  });
  while (*steps == 0)
    usleep(1000);
  usleep(200'000);
  kill(getpid(), SIGQUIT);
  sleep(2);
  _exit(0);
}
