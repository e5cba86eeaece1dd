// A seed replays one schedule exactly, and different seeds interleave differently, at atomics and
// at plain accesses. The program has two races: an atomic load and store stand where one addition
// should, and so does a plain addition between work-groups.
//
// REQUIRES: emulator && !level_zero_v2_adapter
// RUN: %{build} -o %t.out
// DEFINE: %{emu} = sycl-emu --checks memory --seed $seed
// RUN: for seed in $(seq 24); do %{emu} %t.out; done > %t.first
// RUN: for seed in $(seq 24); do %{emu} %t.out; done > %t.second
// RUN: diff %t.first %t.second
// RUN: for seed in $(seq 24); do SYCL_EMU_OPTIMISE=1 %{emu} %t.out; done > %t.third
// RUN: diff %t.first %t.third
// RUN: grep "the race lost an update" %t.first
// RUN: grep "the race did no harm" %t.first
// RUN: grep "the plain sum is wrong" %t.first
// RUN: grep "the plain sum is right" %t.first
// RUN: test $(grep order %t.first | sort -u | wc -l) -eq 24
// RUN: test $(grep "large launch ended in sub-group" %t.first | sort -u | wc -l) -eq 4

#include <suite/device.hpp>

#include <sycl/atomic_ref.hpp>
#include <sycl/group_barrier.hpp>

#include <set>

using Atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

/// Most of it runs as vectors. Each work-item still runs once, and the sub-groups in varying order.
int runLargeLaunch() {
  constexpr int items = 1 << 14, groupSize = 64, lanes = 16;
  const suite::Usm<int> tickets(1), order(items);
  tickets[0] = 0;
  suite::queue()
      .parallel_for(sycl::nd_range<1>(items, groupSize),
                    [next = tickets.get(), to = order.get()](sycl::nd_item<1> item) {
                      to[Atomic(*next)++] = int(item.get_global_id(0));
                    })
      .wait();
  std::printf("the large launch ended in sub-group %d\n", order[items - 1] % groupSize / lanes);
  return std::set(order.begin(), order.end()).size() == items && tickets[0] == items ? 0 : 1;
}

int main() {
  constexpr int items = 32, rounds = 3;
  const suite::Usm<int> memory(3 + items * rounds);
  std::fill(memory.begin(), memory.end(), 0);
  int *racy = &memory[0], *tickets = &memory[1], *sum = &memory[2], *order = &memory[3];
  suite::queue()
      .parallel_for(sycl::nd_range<1>(items, 8),
                    [=](sycl::nd_item<1> item) {
                      const int id = item.get_global_id(0);
                      for (int round = 0; round < rounds; ++round) {
                        order[Atomic(*tickets)++] = id;
                        sycl::group_barrier(item.get_group());
                      }
                      if (item.get_local_id(0) == 0)
                        *sum += 1;
                      if (id < 2)
                        Atomic(*racy).store(Atomic(*racy).load() + 1);
                    })
      .wait();
  std::puts(*racy == 2 ? "the race did no harm" : "the race lost an update");
  std::puts(*sum == items / 8 ? "the plain sum is right" : "the plain sum is wrong");
  std::printf("order");
  for (int i = 0; i < items * rounds; ++i)
    std::printf(" %d", order[i]);
  std::puts("");
  return runLargeLaunch();
}
