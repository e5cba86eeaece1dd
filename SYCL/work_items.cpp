// Each work-item of a range runs once, with its own ids (SYCL 2020, 4.9.1 "Ranges and index space
// identifiers"). A work-group has local memory to itself, and a barrier orders its accesses
// (4.7.6.11 "Local accessor", 4.17.2.3 "group_barrier" and 4.9.4.2.3 "Parallel for hierarchical
// invoke").
//
// REQUIRES: aspect-usm_shared_allocations
// RUN: %{build} -Wno-deprecated-declarations -o %t.out
// RUN: %{run} %t.out

#include "Inputs/expect.hpp"

#include <sycl/group_barrier.hpp>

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

// One kernel, launched again with another offset and more local memory. Offsets are deprecated.
void relaunched(suite::Case &c) {
  for (const int size : {3, 40}) {
    const auto launch = [&](sycl::handler &h, int *out) {
      const sycl::local_accessor<int> ids(size, h);
      h.parallel_for(sycl::nd_range<1>(size, size, 10 * size), [=](sycl::nd_item<1> item) {
        const int self = item.get_local_id(0);
        ids[self] = item.get_global_id(0);
        sycl::group_barrier(item.get_group());
        out[self] += ids[size - 1 - self];
      });
    };
    expect(c, size, launch, [&](int i) { return 11 * size - 1 - i; });
  }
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

// Variables of work-group scope are shared, and each parallel_for_work_item ends in a barrier.
void hierarchical(suite::Case &c) {
  constexpr int groups = 5, groupSize = 12, logical = 30;
  expect(
      c, groups * groupSize,
      [](sycl::handler &h, int *out) {
        const auto kernel = [=](sycl::group<1> group) {
          int shared[logical];
          int base = 1000 * group.get_group_id(0);
          sycl::private_memory<int, 1> own(group);
          group.parallel_for_work_item(
              [&](sycl::h_item<1> item) { own(item) = 100000 * item.get_local_id(0); });
          group.parallel_for_work_item(sycl::range<1>(logical), [&](sycl::h_item<1> item) {
            const int self = item.get_logical_local_id(0);
            shared[self] = base + self;
          });
          base += 7;
          group.parallel_for_work_item([&](sycl::h_item<1> item) {
            const int mirrored = logical - 1 - item.get_local_id(0);
            out[item.get_global_id(0)] += own(item) + shared[mirrored] + base;
          });
        };
        h.parallel_for_work_group(sycl::range<1>(groups), sycl::range<1>(groupSize), kernel);
      },
      [](int i) {
        const int self = i % groupSize;
        return 100000 * self + 2000 * (i / groupSize) + logical - 1 - self + 7;
      });
}

// Each work-item indexes an array of its own at run time, and keeps it across a barrier.
void privateMemory(suite::Case &c) {
  expect(
      c, 64,
      [](sycl::handler &h, int *out) {
        h.parallel_for(sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1> item) {
          const int self = item.get_global_id(0);
          int own[100] = {};
          for (int i = 0; i <= self; ++i)
            own[i * 7 % 100] = self + i;
          sycl::group_barrier(item.get_group());
          out[self] += own[self / 2 * 7 % 100] + own[(self + 1) * 7 % 100];
        });
      },
      [](int i) { return i + i / 2; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("range/1d", range1d);
  cases.run("range/3d", range3d);
  cases.run("nd-range/3d", ndRange3d);
  cases.run("nd-range/relaunched", relaunched);
  cases.run("barriers-and-local-memory", barriers);
  cases.run("private-memory", privateMemory);
  cases.run("hierarchical", hierarchical);
  return cases.finish();
}
