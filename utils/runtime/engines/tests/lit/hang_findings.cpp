// Barriers that not everyone reaches, and waits that cannot end, are findings and not hangs. Their
// twins wait in the same way and get through.
//
// REQUIRES: emulator
// RUN: %{build} -g -o %t.out
// RUN: %{run} sh %S/../../../kernel_checks/twins.sh %t.out 2>&1 | FileCheck %s
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 sh %S/../../../kernel_checks/twins.sh %t.out 2>&1 | FileCheck %s

#include "../../../kernel_checks/twins.hpp"

#include <sycl/group_algorithm.hpp>
#include <sycl/sub_group.hpp>

#include <chrono>
#include <thread>

template <typename Body> int *launch(int groups, Body body) {
  int *shared = sycl::malloc_shared<int>(64, suite::queue());
  std::fill_n(shared, 64, 0);
  suite::queue().parallel_for(sycl::nd_range<1>(32 * groups, 32), [=](sycl::nd_item<1> item) {
    body(item, int(item.get_local_id(0)), shared);
  });
  return shared;
}

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // CHECK-LABEL: twins barrier-skipped
  // CHECK: error: barrier-divergence: only part of a work-group {{.*}} work-item (31, 0, 0)
  // CHECK: hang_findings.cpp:[[@LINE+4]]
  twins.add("barrier-skipped", [](int fault) {
    launch(1, [=](sycl::nd_item<1> item, int i, int *) {
      if (i < 32 - fault)
        sycl::group_barrier(item.get_group());
    });
  });

  // CHECK-LABEL: twins one-round-more
  // CHECK: error: barrier-divergence: only part of a work-group
  twins.add("one-round-more", [](int fault) {
    launch(1, [=](sycl::nd_item<1> item, int i, int *shared) {
      for (int round = 0; round < 3 + fault * (i / 16); ++round) {
        shared[i] += round;
        sycl::group_barrier(item.get_group());
      }
    });
  });

  // CHECK-LABEL: twins sub-group-function
  // CHECK: error: barrier-divergence: only part of a sub-group
  twins.add("sub-group-function", [](int fault) {
    launch(1, [=](sycl::nd_item<1> item, int i, int *shared) {
      if (i < 16 + fault)
        shared[i] = sycl::reduce_over_group(item.get_sub_group(), i, sycl::plus<>());
    });
  });

  // CHECK-LABEL: twins lock-never-released
  // CHECK: error: deadlock: a work-item waits for a change to memory
  twins.add("lock-never-released", [](int fault) {
    launch(2, [=](sycl::nd_item<1>, int i, int *shared) {
      while (Atomic(shared[0]).exchange(1) != 0) {
      }
      if (i != 7 || !fault)
        Atomic(shared[0]).store(0);
    });
  });

  // CHECK-LABEL: twins waits-for-a-later-group
  // CHECK: error: deadlock: a work-item waits for a change to memory
  twins.add("waits-for-a-later-group", [](int fault) {
    launch(40, [=](sycl::nd_item<1>, int, int *shared) {
      ++Atomic(shared[0]);
      while (Atomic(shared[0]) < 40 * 32 + fault) {
      }
    });
  });

  // Each kernel answers once the other has spoken. Without the fault, one speaks first.
  // CHECK-LABEL: twins two-kernels
  // CHECK: error: deadlock: a work-item waits for a change to memory
  twins.add("two-kernels", [](int fault) {
    int *flags = sycl::malloc_shared<int>(2, suite::queue());
    flags[0] = flags[1] = 0;
    sycl::queue other(suite::queue().get_context(), suite::queue().get_device());
    for (const int me : {0, 1})
      (me == 0 ? suite::queue() : other).single_task([=] {
        for (int round = 1; round <= 20; ++round) {
          while (Atomic(flags[1 - me]) < round - (me == 0 && !fault)) {
          }
          Atomic(flags[me]).store(round);
        }
      });
    other.wait();
  });

  // CHECK-LABEL: twins waits-for-the-host
  // CHECK: error: deadlock: a work-item waits for a change to memory
  twins.add("waits-for-the-host", [](int fault) {
    int *flags = launch(1, [](sycl::nd_item<1>, int, int *shared) {
      while (Atomic(shared[0]) == 0) {
      }
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    __atomic_store_n(&flags[fault], 1, __ATOMIC_SEQ_CST);
  });
}
