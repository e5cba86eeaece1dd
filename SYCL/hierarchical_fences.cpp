// Two calls of parallel_for_work_item behave as if a work-group barrier stood between them (SYCL
// 2020, 4.9.4.2.3 "Parallel for hierarchical invoke"), and that orders global memory too. So one of
// the kernel's barriers has to have CrossWorkgroupMemory, 0x200, among its semantics.
//
// RUN: %clangxx -fsycl -fsycl-device-only %s -fsycl-device-obj=spirv -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_{{776|784|904|912}}

#include <sycl/sycl.hpp>

void reverse(sycl::queue &queue, int *scratch, int *result) {
  queue.submit([&](sycl::handler &handler) {
    handler.parallel_for_work_group(sycl::range(1), sycl::range(64), [=](sycl::group<1> group) {
      group.parallel_for_work_item([&](sycl::h_item<1> i) { scratch[i.get_local_id(0)] = 1; });
      group.parallel_for_work_item(
          [&](sycl::h_item<1> i) { result[i.get_local_id(0)] = scratch[63 - i.get_local_id(0)]; });
    });
  });
}
