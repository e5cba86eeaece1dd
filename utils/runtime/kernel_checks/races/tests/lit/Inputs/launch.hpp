// Launches the twins of the race detector.
#pragma once

#include "../../../../twins.hpp"

#include <sycl/accessor.hpp>

constexpr int groupSize = 32;

/// What a work-item is given.
struct Item {
  sycl::nd_item<1> item;
  int local, global;
  int *tile;   ///< Local memory.
  int *shared; ///< Zeros, in global memory.

  void barrier() const { sycl::group_barrier(item.get_group()); }
};

inline int *zeros(int count) {
  int *memory = sycl::malloc_shared<int>(count, suite::queue());
  std::fill_n(memory, count, 0);
  return memory;
}

template <typename Body> void launch(int groups, Body body) {
  int *shared = zeros(1024);
  suite::queue().submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> tile(groupSize, handler);
    handler.parallel_for(
        sycl::nd_range<1>(groups * groupSize, groupSize),
        [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
          body(Item{item, int(item.get_local_id(0)), int(item.get_global_id(0)), &tile[0], shared});
        });
  });
}
