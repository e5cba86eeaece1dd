// A group function on part of a sub-group combines that part's values and no others, and its
// barrier orders that part's accesses (sycl_ext_oneapi_non_uniform_groups).
//
// REQUIRES: full && aspect-usm_shared_allocations && sg-16
// REQUIRES: aspect-ext_oneapi_ballot_group && aspect-ext_oneapi_fixed_size_group
// REQUIRES: aspect-ext_oneapi_tangle_group && aspect-ext_oneapi_opportunistic_group
// RUN: %{build} -O2 -o %t.O2.out
// RUN: %{run} %t.O2.out
// RUN: %{build} -O0 -g -o %t.O0.out
// RUN: %{run} %t.O0.out

#include <suite/device.hpp>

#include <sycl/atomic_ref.hpp>
#include <sycl/ext/oneapi/experimental/ballot_group.hpp>
#include <sycl/ext/oneapi/experimental/fixed_size_group.hpp>
#include <sycl/ext/oneapi/experimental/opportunistic_group.hpp>
#include <sycl/ext/oneapi/experimental/tangle_group.hpp>
#include <sycl/group_algorithm.hpp>
#include <sycl/group_barrier.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace groups = sycl::ext::oneapi::experimental;

constexpr int items = 48, lanes = 16;

constexpr std::array functions{
    "size",      "index", "reduce",       "maximum", "exclusive scan", "inclusive scan",
    "broadcast", "any",   "all",          "none",    "shift left",     "shift right",
    "select",    "xor",   "joint reduce", "barrier"};
using Results = std::array<int, functions.size()>;

/// `memory` has an int for each work-item, and then the numbers from 0 on.
template <typename Group> Results collect(Group group, int id, int *memory) {
  const int size = int(group.get_local_linear_range()), own = int(group.get_local_linear_id());
  const int left = sycl::shift_group_left(group, id), right = sycl::shift_group_right(group, id);
  const int next = sycl::select_from_group(group, id, (own + 1) % size);
  const int partner = sycl::permute_group_by_xor(group, id, 1);
  memory[id] = -id;
  sycl::group_barrier(group);
  return {size,
          own,
          sycl::reduce_over_group(group, id, sycl::plus<>()),
          int(sycl::reduce_over_group(group, float(id), sycl::maximum<>())),
          sycl::exclusive_scan_over_group(group, id, sycl::plus<>()),
          int(sycl::inclusive_scan_over_group(group, long(id) << 32, sycl::plus<>()) >> 32),
          sycl::group_broadcast(group, id),
          sycl::any_of_group(group, id == 21),
          sycl::all_of_group(group, id != 21),
          sycl::none_of_group(group, id == 21),
          own + 1 < size ? left : -1,
          own > 0 ? right : -1,
          next,
          (own ^ 1) < size ? partner : -1,
          sycl::joint_reduce(group, memory + items, memory + items + 20, sycl::plus<>()),
          memory[next]};
}

Results expectedAmong(const std::vector<int> &members, int id) {
  const int size = int(members.size());
  const int own = int(std::find(members.begin(), members.end(), id) - members.begin());
  const auto member = [&](int index) { return index >= 0 && index < size ? members[index] : -1; };
  const auto sumOfFirst = [&](int count) {
    return std::accumulate(members.begin(), members.begin() + count, 0);
  };
  const int any = int(std::count(members.begin(), members.end(), 21));
  const int next = member((own + 1) % size);
  return {size,
          own,
          sumOfFirst(size),
          members.back(),
          sumOfFirst(own),
          sumOfFirst(own + 1),
          members.front(),
          any,
          !any,
          !any,
          member(own + 1),
          member(own - 1),
          next,
          member(own ^ 1),
          190,
          -next};
}

/// Work-items of one sub-group are in the same part if `partOf` gives them the same number.
template <typename Kernel> auto dividedBy(int (*partOf)(int), Kernel kernel) {
  return [=](suite::Case &c) {
    const suite::Usm<Results> out(items);
    const suite::Usm<int> memory(2 * items);
    std::iota(memory.begin() + items, memory.end(), 0);
    suite::queue()
        .parallel_for(sycl::nd_range<1>(items, items),
                      [=, to = out.get(), at = memory.get()](sycl::nd_item<1> item)
                          [[sycl::reqd_sub_group_size(lanes)]] {
                            const int id = int(item.get_global_id(0));
                            to[id] = kernel(item.get_sub_group(), id, at);
                          })
        .wait_and_throw();
    for (int id = 0; id < items; ++id) {
      std::vector<int> members;
      for (int other = id / lanes * lanes; other <= (id | (lanes - 1)); ++other)
        if (partOf(other) == partOf(id))
          members.push_back(other);
      const Results expected = expectedAmong(members, id);
      for (std::size_t i = 0; i < functions.size(); ++i)
        c.equal(functions[i] + (" in work-item " + std::to_string(id)), out[id][i], expected[i]);
    }
  };
}

/// Each of five parts takes its turn, and the sub-group is whole again afterwards.
Results inTurns(sycl::sub_group whole, int id, int *memory) {
  Results results{};
  for (int turn = 0; turn < 5; ++turn)
    if (id % 5 == turn)
      results = collect(groups::get_tangle_group(whole), id, memory);
  results[0] += lanes - sycl::reduce_over_group(whole, 1, sycl::plus<>());
  return results;
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("ballot", dividedBy([](int id) -> int { return id % 3 == 0; },
                                [](sycl::sub_group whole, int id, int *memory) {
                                  return collect(groups::get_ballot_group(whole, id % 3 == 0), id,
                                                 memory);
                                }));
  cases.run("fixed-size", dividedBy([](int id) { return id / 4; },
                                    [](sycl::sub_group whole, int id, int *memory) {
                                      return collect(groups::get_fixed_size_group<4>(whole), id,
                                                     memory);
                                    }));
  const auto byFives = [](int id) { return id % 5; };
  cases.run("tangle", dividedBy(byFives, [](sycl::sub_group whole, int id, int *memory) {
              return inTurns(whole, id, memory);
            }));
  cases.run(
      "tangle/after-a-polling-loop",
      dividedBy(byFives, [](sycl::sub_group whole, int id, int *memory) {
        const sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> count(
            memory[2 * items - 1]);
        while (count.load() < 0) {
        }
        return inTurns(whole, id, memory);
      }));
  // It may hold any of the work-items that come this way.
  cases.run("opportunistic", [](suite::Case &c) {
    const suite::Usm<int> surplus(items);
    suite::queue()
        .parallel_for(sycl::nd_range<1>(items, items),
                      [to = surplus.get()](sycl::nd_item<1> item) {
                        const int id = int(item.get_global_id(0));
                        to[id] = 0;
                        if (id % 3 != 0)
                          return;
                        const auto group = groups::this_kernel::get_opportunistic_group();
                        to[id] =
                            sycl::reduce_over_group(group, 1 + 100 * (id % 3), sycl::plus<>()) -
                            int(group.get_local_linear_range());
                      })
        .wait_and_throw();
    c.each("surplus", surplus.get(), items, [](int) { return 0; }, "work-item");
  });
  return cases.finish();
}
