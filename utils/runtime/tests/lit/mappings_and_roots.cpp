// Every check holds for virtual memory, and across the barrier of a root group.
//
// REQUIRES: emulator
// UNSUPPORTED: dpcpp-2024
// RUN: %{build} -O2 -g -o %t.out
// RUN: %{run} sh %S/../../kernel_checks/twins.sh %t.out 2>&1 | FileCheck %s
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 sh %S/../../kernel_checks/twins.sh %t.out \
// RUN:   2>&1 | FileCheck %s

#include "../../kernel_checks/twins.hpp"

#include <suite/pages.hpp>
#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>
#include <sycl/ext/oneapi/experimental/root_group.hpp>

using namespace suite;

/// Two adjacent pages, each with physical memory of its own unless they are aliases.
struct TwoPages {
  explicit TwoPages(Access secondMode = Access::read_write, bool aliases = false)
      : second(aliases ? low : high, range.page(1), 1, secondMode) {}

  Reservation range{3};
  experimental::physical_mem low = physicalPages(1), high = physicalPages(1);
  Mapping first{low, range.page(0), 1}, second;
};

void store(int *base, std::size_t index) {
  queue().single_task([=] { base[index] = 1; }).wait();
}

void branchOn(const int *value) {
  const Usm<int> taken(2);
  queue().single_task([=, out = taken.get()] { out[*value == 1] = 1; }).wait();
}

/// Work-item 1 writes, and the last one reads, around a barrier that `groupsThatMeet` reach.
template <typename Properties> struct Handover {
  void operator()(sycl::nd_item<1> item) const {
    if (item.get_global_id(0) == 1)
      values[0] = 7;
    if (item.get_group(0) < groupsThatMeet)
      sycl::group_barrier(item.ext_oneapi_get_root_group());
    if (item.get_global_id(0) == item.get_global_range(0) - 1)
      values[1] = values[0];
  }
  int *values;
  std::size_t groupsThatMeet;
};
using Cooperative = decltype(experimental::properties{experimental::use_root_sync});

template <typename Properties = Cooperative>
void handOver(std::size_t groups, std::size_t groupsThatMeet) {
  const Usm<int> values(2);
  experimental::nd_launch(
      queue(), experimental::launch_config(sycl::nd_range<1>(groups * 4, 4), Properties()),
      Handover<Properties>{values.get(), groupsThatMeet});
  queue().wait();
}

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // CHECK-LABEL: twins unmapped
  // CHECK: address-space: 4-byte write of virtual memory that is not mapped
  twins.add("unmapped",
            [](int fault) { store(TwoPages().first.get(), 2 * pageInts() - 1 + fault); });
  // CHECK-LABEL: twins past-reservation
  // CHECK: out-of-bounds: 4-byte write at offset -4 of 65536 bytes of virtual memory
  twins.add("past-reservation", [](int fault) { store(TwoPages().first.get(), -fault); });
  // CHECK-LABEL: twins read-only
  // CHECK: address-space: 4-byte write of virtual memory that is mapped read-only
  twins.add("read-only",
            [](int fault) { store(TwoPages(Access::read).first.get(), pageInts() - 1 + fault); });
  // CHECK-LABEL: twins inaccessible
  // CHECK: address-space: zeCommandListAppendMemoryCopy: the source of a copy (8 bytes) is in virtual memory whose access mode is none
  twins.add("inaccessible", [](int fault) {
    int read[2];
    const TwoPages pages(fault ? Access::none : Access::read);
    queue().copy(pages.second.get() - 1, read, 2).wait();
  });
  // CHECK-LABEL: twins freed
  // CHECK: use-after-free: 4-byte write of virtual memory that was freed
  twins.add("freed", [](int fault) {
    const TwoPages kept;
    int *stale = TwoPages().first.get();
    store(fault ? stale : kept.first.get(), 0);
  });
  // CHECK-LABEL: twins host
  // CHECK: address-space: the host accessed virtual memory
  twins.add("host", [](int fault) {
    const TwoPages pages;
    *static_cast<volatile int *>(fault ? pages.first.get() : &fault) = 0;
  });

  // CHECK-LABEL: twins unwritten-alias
  // CHECK: uninitialised: an address depends on an uninitialised value
  twins.add("unwritten-alias", [](int fault) {
    const TwoPages pages(Access::read, true);
    store(pages.first.get(), 3);
    branchOn(pages.second.get() + 3 + fault);
  });
  // CHECK-LABEL: twins unwritten-remapped
  // CHECK: uninitialised: an address depends on an uninitialised value
  twins.add("unwritten-remapped", [](int fault) {
    const Reservation range(1);
    const auto written = physicalPages(1), fresh = physicalPages(1);
    queue().fill(Mapping(written, range.page(0), 1).get(), 1, 1).wait();
    branchOn(Mapping(fault ? fresh : written, range.page(0), 1).get());
  });
  // CHECK-LABEL: twins race-through-alias
  // CHECK: error: data-race: nothing orders two work-items
  // CHECK: allocation: 65536 bytes of physical memory at {{.*}}, offset 0
  twins.add("race-through-alias", [](int fault) {
    const TwoPages pages(Access::read_write, fault);
    queue()
        .parallel_for(2, [first = pages.first.get(), step = pageInts()](
                             sycl::id<1> i) { first[i * step] = static_cast<int>(i); })
        .wait();
  });
  // CHECK-LABEL: twins commands-through-alias
  // CHECK: data-race: two commands touch the same bytes
  twins.add("commands-through-alias", [](int fault) {
    const TwoPages pages(Access::read_write, fault);
    sycl::queue other(context(), queue().get_device(), sycl::property::queue::in_order());
    queue().memset(pages.first.get(), 1, 4);
    other.memset(pages.second.get(), 2, 4).wait();
    queue().wait();
  });

  // CHECK-LABEL: twins no-root-barrier
  // CHECK: error: data-race: nothing orders two work-items of different work-groups
  twins.add("no-root-barrier", [](int fault) { handOver(5, fault ? 0 : 5); });
  // CHECK-LABEL: twins part-of-root
  // CHECK: barrier-divergence: only 4 of 5 work-groups reached a barrier of the root group
  twins.add("part-of-root", [](int fault) { handOver(5, 5 - fault); });
  // CHECK-LABEL: twins not-cooperative
  // CHECK: barrier-divergence: a barrier of the root group in a launch that is not cooperative
  twins.add("not-cooperative",
            [](int fault) { handOver<experimental::empty_properties_t>(1 + fault, 2); });
  // CHECK-LABEL: twins too-many-groups
  // CHECK: device-limit: {{.*}} has 257 work-groups, and only 256 can run at once
  twins.add("too-many-groups", [](int fault) { handOver(256 + fault, 257); });
}
