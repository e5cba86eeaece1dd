// group_broadcast gives every work-item the value of the one that it names (SYCL 2020,
// "group_broadcast"), also with sub-groups of 32, whether or not the last one is full.
//
// REQUIRES: aspect-usm_shared_allocations, sg-32, full
// RUN: %{build} -O2 -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <sycl/group_algorithm.hpp>

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (const std::size_t size : {96, 100})
    cases.run("group-of-" + std::to_string(size), [&](suite::Case &c) {
      const suite::Usm<std::size_t> got(size);
      for (std::size_t source = 0; source < size; ++source) {
        suite::queue()
            .parallel_for(sycl::nd_range<1>(size, size),
                          [source, out = got.get()](sycl::nd_item<1> item)
                              [[sycl::reqd_sub_group_size(32)]] {
                                const unsigned id = item.get_local_id(0);
                                out[id] = sycl::group_broadcast(item.get_group(), id, source);
                              })
            .wait_and_throw();
        c.each("source", got.get(), size, [&](int) { return source; });
      }
    });
  return cases.finish();
}
