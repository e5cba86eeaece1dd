// Each work-item of a range runs once, with its own ids (SYCL 2020, 4.9.1 "Ranges and index space
// identifiers"). A work-group has local memory to itself, and a barrier orders its accesses
// (4.7.6.11 "Local accessor" and 4.17.2.3 "group_barrier").
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <sycl/group_algorithm.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/sub_group.hpp>

#include <algorithm>

/// `launch(handler, int *)` adds to zeroes, so that a work-item that runs twice shows.
template <typename Launch, typename Expected>
void expect(suite::Case &c, std::size_t count, Launch launch, Expected expected) {
  const suite::Usm<int> results(count + 64);
  std::fill(results.begin(), results.end(), 0);
  suite::queue().submit([&](sycl::handler &h) { launch(h, results.get()); }).wait_and_throw();
  c.each("result", results.get(), results.size(),
         [&](std::size_t i) { return i < count ? int(expected(i)) : 0; });
}

template <typename Id> int digits(const Id &id) { return 100 * id[0] + 10 * id[1] + id[2]; }

void range1d(suite::Case &c) {
  for (const std::size_t count : {0, 1, 63, 1024, 4099})
    expect(
        c, count,
        [&](sycl::handler &h, int *out) {
          h.parallel_for(count, [=](sycl::item<1> item) { out[item] += item + item.get_range(0); });
        },
        [&](std::size_t i) { return i + count; });
}

void range3d(suite::Case &c) {
  expect(
      c, 3 * 5 * 7,
      [](sycl::handler &h, int *out) {
        h.parallel_for(sycl::range<3>(3, 5, 7),
                       [=](sycl::item<3> item) { out[item.get_linear_id()] += 1 + digits(item); });
      },
      [](int i) { return 1 + digits(sycl::id<3>(i / 35, i / 7 % 5, i % 7)); });
}

void ndRange3d(suite::Case &c) {
  expect(
      c, 4 * 9 * 20,
      [](sycl::handler &h, int *out) {
        h.parallel_for(sycl::nd_range<3>({4, 9, 20}, {2, 3, 4}), [=](sycl::nd_item<3> item) {
          out[item.get_global_linear_id()] += 1000000 * digits(item.get_group_range()) +
                                              1000 * digits(item.get_group().get_group_id()) +
                                              digits(item.get_local_id());
        });
      },
      [](int i) {
        const sycl::id<3> global(i / 180, i / 20 % 9, i % 20), size(2, 3, 4);
        return 235000000 + 1000 * digits(global / size) + digits(global % size);
      });
}

// Each round hands every value to a neighbour, through two arrays that must not overlap.
void barriers(suite::Case &c) {
  constexpr int groupSize = 48, groups = 9, rounds = 5;
  expect(
      c, groups * groupSize,
      [](sycl::handler &h, int *out) {
        const sycl::local_accessor<short> low(groupSize, h);
        const sycl::local_accessor<int> high(groupSize, h);
        h.parallel_for(sycl::nd_range<1>(groups * groupSize, groupSize),
                       [=](sycl::nd_item<1> item) {
                         const int self = item.get_local_id(0), next = (self + 1) % groupSize;
                         int value = 0x10001 * item.get_global_id(0);
                         for (int round = 0; round < rounds; ++round) {
                           low[self] = value & 0xffff;
                           high[self] = value & ~0xffff;
                           sycl::group_barrier(item.get_group());
                           value = high[next] | low[next];
                           sycl::group_barrier(item.get_group());
                         }
                         out[item.get_global_id(0)] += value;
                       });
      },
      [](int i) { return 0x10001 * (i / groupSize * groupSize + (i + rounds) % groupSize); });
}

void groupAlgorithms(suite::Case &c) {
  constexpr int groupSize = 40;
  expect(
      c, 3 * groupSize,
      [](sycl::handler &h, int *out) {
        h.parallel_for(sycl::nd_range<1>(3 * groupSize, groupSize), [=](sycl::nd_item<1> item) {
          const int self = item.get_global_id(0);
          out[self] += 10000 * sycl::reduce_over_group(item.get_group(), self, sycl::plus<>()) +
                       sycl::group_broadcast(item.get_group(), self, 7);
        });
      },
      [](int i) {
        const int first = i / groupSize * groupSize;
        return 10000 * (groupSize * first + groupSize * (groupSize - 1) / 2) + first + 7;
      });
}

// The size of a sub-group is the device's choice, so the kernel compares and reports 1.
void subGroups(suite::Case &c) {
  expect(
      c, 128,
      [](sycl::handler &h, int *out) {
        h.parallel_for(sycl::nd_range<1>(128, 64), [=](sycl::nd_item<1> item) {
          const sycl::sub_group lanes = item.get_sub_group();
          const int lane = lanes.get_local_linear_id(), size = lanes.get_local_linear_range();
          const int mirrored = sycl::select_from_group(lanes, 3 * lane, size - 1 - lane);
          const int sum = sycl::inclusive_scan_over_group(lanes, lane, sycl::plus<>());
          out[item.get_global_id(0)] +=
              10 * (mirrored == 3 * (size - 1 - lane)) + (sum == lane * (lane + 1) / 2);
        });
      },
      [](int) { return 11; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("range/1d", range1d);
  cases.run("range/3d", range3d);
  cases.run("nd-range/3d", ndRange3d);
  cases.run("barriers-and-local-memory", barriers);
  cases.run("group-algorithms", groupAlgorithms);
  cases.run("sub-groups", subGroups);
  return cases.finish();
}
