// A launch with use_root_sync may have as many work-groups as max_num_work_groups gives. None of
// its work-items passes a barrier of the root group before all have reached it, and each then sees
// what the others wrote (sycl_ext_oneapi_root_group).
//
// REQUIRES: level_zero || cuda, aspect-usm_shared_allocations, full
// UNSUPPORTED: dpcpp-2024
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out
// RUN: %{build} -O0 -o %t.O0.out
// RUN: %{run} %t.O0.out

#include <suite/device.hpp>

#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>
#include <sycl/ext/oneapi/experimental/root_group.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/kernel_bundle.hpp>

#include <numeric>
#include <vector>

namespace experimental = sycl::ext::oneapi::experimental;

constexpr int rounds = 3;

unsigned mix(unsigned own, unsigned other) { return 3 * own + other; }

/// In each round every work-item takes in the value of one that is a third of the launch away.
struct Exchange {
  void operator()(sycl::nd_item<2> item) const {
    const auto root = item.ext_oneapi_get_root_group();
    const std::size_t own = root.get_local_linear_id(), count = root.get_local_linear_range();
    kept[item.get_local_linear_id()] = values[own];
    for (int round = 0; round < rounds; ++round) {
      const unsigned other = values[(own + count / 3) % count];
      sycl::group_barrier(root);
      values[own] = kept[item.get_local_linear_id()] = mix(kept[item.get_local_linear_id()], other);
      sycl::group_barrier(root);
    }
  }

  unsigned *values;
  sycl::local_accessor<unsigned> kept;
};

std::size_t mostGroups(sycl::range<2> size) {
  const auto id = sycl::get_kernel_id<Exchange>();
  return sycl::get_kernel_bundle<sycl::bundle_state::executable>(suite::queue().get_context(), {id})
      .get_kernel(id)
      .ext_oneapi_get_info<experimental::info::kernel_queue_specific::max_num_work_groups>(
          suite::queue(), size, size.size() * sizeof(unsigned));
}

void exchange(suite::Case &c, sycl::range<2> groups, sycl::range<2> size) {
  if (groups.size() > mostGroups(size))
    return c.skip("the device cannot run so many work-groups at once");
  const std::size_t count = groups.size() * size.size();
  const suite::Usm<unsigned> values(count);
  std::iota(values.begin(), values.end(), 1);
  std::vector<unsigned> expected(values.begin(), values.end());
  for (int round = 0; round < rounds; ++round) {
    const std::vector<unsigned> before = expected;
    for (std::size_t i = 0; i < count; ++i)
      expected[i] = mix(before[i], before[(i + count / 3) % count]);
  }
  suite::queue()
      .submit([&](sycl::handler &h) {
        experimental::nd_launch(
            h,
            experimental::launch_config(sycl::nd_range(groups * size, size),
                                        experimental::properties{experimental::use_root_sync}),
            Exchange{values.get(), {size.size(), h}});
      })
      .wait_and_throw();
  c.each("value", values.get(), count, [&](int i) { return expected[i]; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("one-group", [](suite::Case &c) { exchange(c, {1, 1}, {2, 8}); });
  cases.run("single-items", [](suite::Case &c) { exchange(c, {1, 7}, {1, 1}); });
  cases.run("two-dimensions", [](suite::Case &c) { exchange(c, {2, 3}, {5, 7}); });
  cases.run("most-groups", [](suite::Case &c) {
    const sycl::range<2> size(1, 256);
    if (c.check("a work-group fits", mostGroups(size) > 0))
      exchange(c, {1, mostGroups(size)}, size);
  });
  return cases.finish();
}
