// What one work-item wrote, another sees once a barrier, or a release and an acquire, have ordered
// the two (SYCL 2020, 3.8.3 "SYCL memory consistency model", 4.15.1 "Barriers and fences", 4.17.2.3
// "group_barrier"). No work-item waits for another group, since nothing promises that it runs.
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <sycl/atomic_fence.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/sub_group.hpp>

using Order = sycl::memory_order;
using Counter = sycl::atomic_ref<int, Order::relaxed, sycl::memory_scope::device>;

constexpr int groups = 24, groupSize = 64, items = groups * groupSize;
const sycl::nd_range<1> everyone(items, groupSize);

int valueOf(int item) { return 3 * item + 1; }

/// Each work-item reads what its neighbour in the group wrote to global memory.
template <bool SubGroup> void exchange(suite::Case &c) {
  const suite::Usm<int> written(items), read(items);
  suite::queue()
      .parallel_for(everyone,
                    [written = written.get(), read = read.get()](sycl::nd_item<1> item) {
                      const int me = item.get_global_id(0);
                      written[me] = valueOf(me);
                      if constexpr (SubGroup)
                        sycl::group_barrier(item.get_sub_group());
                      else
                        sycl::group_barrier(item.get_group());
                      read[me] = written[me ^ (SubGroup ? 1 : groupSize - 1)];
                    })
      .wait_and_throw();
  for (int i = 0; i < items; ++i)
    c.equal("work-item " + std::to_string(i), read[i], valueOf(i ^ (SubGroup ? 1 : groupSize - 1)));
}

/// Each group leaves a value and takes a ticket. The one with the last ticket adds them up.
template <bool Fences> void lastGroupSums(suite::Case &c) {
  const suite::Usm<int> parts(groups), total(1);
  sycl::buffer<int> tickets(1);
  sycl::host_accessor{tickets}[0] = total[0] = 0;
  suite::queue().submit([&](sycl::handler &handler) {
    const sycl::accessor counter(tickets, handler);
    handler.parallel_for(everyone, [counter, parts = parts.get(),
                                    total = total.get()](sycl::nd_item<1> item) {
      if (!item.get_group().leader())
        return;
      parts[item.get_group(0)] = valueOf(item.get_group(0));
      if constexpr (Fences)
        sycl::atomic_fence(Order::release, sycl::memory_scope::device);
      if (Counter(counter[0]).fetch_add(1, Fences ? Order::relaxed : Order::acq_rel) != groups - 1)
        return;
      if constexpr (Fences)
        sycl::atomic_fence(Order::acquire, sycl::memory_scope::device);
      for (int group = 0; group < groups; ++group)
        *total += parts[group];
    });
  });
  suite::queue().wait_and_throw();
  c.equal("total", total[0], 3 * groups * (groups - 1) / 2 + groups);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("work-group-barrier", exchange<false>);
  cases.run("sub-group-barrier", exchange<true>);
  cases.run("release-and-acquire", lastGroupSums<false>);
  cases.run("fences", lastGroupSums<true>);
  return cases.finish();
}
