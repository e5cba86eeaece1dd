// A group function on part of a sub-group combines that part's values and no others
// (sycl_ext_oneapi_non_uniform_groups).
//
// REQUIRES: emulator && !level_zero_v2_adapter
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <sycl/ext/oneapi/experimental/ballot_group.hpp>
#include <sycl/ext/oneapi/experimental/fixed_size_group.hpp>
#include <sycl/ext/oneapi/experimental/tangle_group.hpp>
#include <sycl/group_algorithm.hpp>

namespace groups = sycl::ext::oneapi::experimental;

constexpr int items = 48, lanes = 16;

struct Results {
  int size, sum, before, first, any;
};

template <typename Group> Results collect(Group group, int id) {
  return {int(group.get_local_linear_range()), sycl::reduce_over_group(group, id, sycl::plus<>()),
          sycl::exclusive_scan_over_group(group, id, sycl::plus<>()),
          sycl::group_broadcast(group, id), sycl::any_of_group(group, id == 21)};
}

/// Work-items of one sub-group are in the same part if `partOf` gives them the same number.
template <typename Kernel> auto dividedBy(int (*partOf)(int), Kernel kernel) {
  return [=](suite::Case &c) {
    const suite::Usm<Results> out(items);
    suite::queue()
        .parallel_for(sycl::nd_range<1>(items, items),
                      [=, to = out.get()](sycl::nd_item<1> item)
                          [[sycl::reqd_sub_group_size(lanes)]] {
                            const int id = item.get_global_id(0);
                            to[id] = kernel(item.get_sub_group(), id);
                          })
        .wait_and_throw();
    for (int id = 0; id < items; ++id) {
      Results expected{};
      for (int other = id | (lanes - 1); other >= id / lanes * lanes; --other)
        if (partOf(other) == partOf(id))
          expected = {expected.size + 1, expected.sum + other,
                      expected.before + (other < id ? other : 0), other,
                      expected.any | (other == 21)};
      c.sameBytes("work-item " + std::to_string(id), &out[id], &expected, sizeof expected);
    }
  };
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("ballot", dividedBy([](int id) -> int { return id % 3 == 0; },
                                [](sycl::sub_group whole, int id) {
                                  return collect(groups::get_ballot_group(whole, id % 3 == 0), id);
                                }));
  cases.run("fixed-size", dividedBy([](int id) { return id / 4; },
                                    [](sycl::sub_group whole, int id) {
                                      return collect(groups::get_fixed_size_group<4>(whole), id);
                                    }));
  cases.run("tangle", dividedBy([](int id) -> int { return id % 5 < 2; },
                                [](sycl::sub_group whole, int id) {
                                  if (id % 5 < 2)
                                    return collect(groups::get_tangle_group(whole), id);
                                  return collect(groups::get_tangle_group(whole), id);
                                }));
  return cases.finish();
}
