// Races that barriers and addresses decide, in the seeded and in the vectorised code.
//
// REQUIRES: emulator && !level_zero_v2_adapter
// RUN: %{build} -O2 -g -o %t.out
// RUN: %{run} sh %S/../../../twins.sh %t.out 2>&1 | FileCheck %s --implicit-check-not=data-race
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 sh %S/../../../twins.sh %t.out 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=data-race
// RUN: %{run} sycl-emu --checks memory,api %t.out neighbour 1

#include "Inputs/launch.hpp"

#include <sycl/group_algorithm.hpp>
#include <sycl/h_item.hpp>
#include <sycl/sub_group.hpp>

#include <numeric>

struct Triple {
  int members[3];
};

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // The finding comes once for all the work-items and launches, and the program carries on.
  // CHECK-LABEL: twins neighbour
  // CHECK: error: data-race: nothing orders two work-items of one {{.*}}group: a barrier that fences local memory
  // CHECK-NEXT: access: 4-byte write
  // CHECK-NEXT: kernel:
  // CHECK-NEXT: work-item: ([[#WRITER:]], 0, 0)
  // CHECK-NEXT: work-group:
  // CHECK-NEXT: source: {{.*}}barriers.cpp:[[@LINE+11]]
  // CHECK: access: 4-byte read
  // CHECK-NEXT: kernel:
  // CHECK-NEXT: work-item: ([[#WRITER-1]], 0, 0)
  // CHECK-NEXT: work-group:
  // CHECK-NEXT: source: {{.*}}barriers.cpp:[[@LINE+10]]
  // CHECK: allocation: 128 bytes of local memory
  // CHECK: carried on
  twins.add("neighbour", [](int fault) {
    for (int round = 0; round < 2; ++round)
      launch(3, [=](Item me) {
        me.tile[me.local] = me.local;
        if (!fault)
          me.barrier();
        if (me.local + 1 < groupSize)
          me.shared[me.global] = me.tile[me.local + 1];
      });
    suite::queue().wait();
    std::fputs("carried on\n", stderr);
  });

  // CHECK-LABEL: twins overwritten-too-soon
  // CHECK: error: data-race: {{.*}} a barrier that fences local memory
  twins.add("overwritten-too-soon", [](int fault) {
    launch(1, [=](Item me) {
#pragma nounroll
      for (int round = 0; round < 2 + me.shared[999]; ++round) {
        me.tile[me.local] = round;
        me.barrier();
        me.shared[me.global] += me.tile[groupSize - 1 - me.local];
        if (!fault)
          me.barrier();
      }
    });
  });

  // CHECK-LABEL: twins fence-for-local-memory-only
  // CHECK: error: data-race: {{.*}} of one work-group: a barrier that fences global memory
  twins.add("fence-for-local-memory-only", [](int fault) {
    launch(1, [=](Item me) {
      using sycl::access::fence_space;
      me.shared[me.local] = 1;
      me.item.barrier(fault ? fence_space::local_space : fence_space::global_space);
      me.shared[64 + me.local] = me.shared[me.local ^ 16];
    });
  });

  // CHECK-LABEL: twins beyond-the-sub-group
  // CHECK: error: data-race: nothing orders two work-items of one work-group
  twins.add("beyond-the-sub-group", [](int fault) {
    launch(2, [=](Item me) {
      me.tile[me.local] = me.local;
      sycl::group_barrier(me.item.get_sub_group());
      me.shared[me.global] = me.tile[me.local ^ (fault ? 16 : 8)];
    });
  });

  // A group function orders memory as a barrier does, but no more.
  // CHECK-LABEL: twins beyond-the-work-group
  // CHECK: error: data-race: nothing orders two work-items of different work-groups
  twins.add("beyond-the-work-group", [](int fault) {
    launch(2, [=](Item me) {
      me.shared[me.global] = 1;
      const int sum = sycl::reduce_over_group(me.item.get_group(), 1, sycl::plus<>());
      me.shared[64 + me.global] = sum + me.shared[me.global ^ (fault ? 32 : 16)];
    });
  });

  // CHECK-LABEL: twins plain-sum
  // CHECK: error: data-race: nothing orders two work-items of different work-groups
  // CHECK-NEXT: access: 4-byte read and write
  twins.add("plain-sum", [](int fault) {
    launch(8, [=](Item me) {
      if (me.local == 0)
        me.shared[fault ? 0 : me.global] += 1;
    });
  });

  // CHECK-LABEL: twins one-byte
  // CHECK: error: data-race:
  // CHECK: offset 7
  twins.add("one-byte", [](int fault) {
    launch(1, [=](Item me) {
      char *bytes = reinterpret_cast<char *>(me.shared);
      if (me.local == 0)
        me.shared[1] = -1;
      if (me.local == 20)
        bytes[8 - fault] = 1;
    });
  });

  // CHECK-LABEL: twins scatter
  // CHECK: error: data-race: nothing orders two work-items of different work-groups
  // CHECK: work-item: (5, 0, 0)
  // CHECK: work-item: (200, 0, 0)
  twins.add("scatter", [](int fault) {
    int *places = zeros(256);
    for (int i = 0; i < 256; ++i)
      places[i] = (fault && i == 200 ? 5 : i) * 77 % 256;
    launch(8, [=](Item me) { me.shared[places[me.global]] = me.global; });
  });

  // CHECK-LABEL: twins struct-copy
  // CHECK: error: data-race:
  twins.add("struct-copy", [](int fault) {
    int *from = zeros(3 * groupSize);
    std::iota(from, from + 3 * groupSize, 0);
    launch(1, [=](Item me) {
      reinterpret_cast<Triple *>(me.shared)[me.local >> fault] =
          reinterpret_cast<Triple *>(from)[me.local];
    });
  });

  // CHECK-LABEL: twins barrier-too-narrow
  // CHECK: error: data-race: nothing orders two work-items of one work-group
  twins.add("barrier-too-narrow", [](int fault) {
    launch(1, [=](Item me) {
      me.tile[me.local] = me.local;
      sycl::group_barrier(me.item.get_group(), sycl::memory_scope::sub_group);
      me.shared[me.global] = me.tile[me.local ^ (fault ? 16 : 8)];
    });
  });

  // The end of a parallel_for_work_item orders global memory too.
  // CHECK-LABEL: twins hierarchical
  // CHECK: error: data-race: nothing orders two work-items of different work-groups
  twins.add("hierarchical", [](int fault) {
    int *shared = zeros(128);
    suite::queue().submit([&](sycl::handler &handler) {
      handler.parallel_for_work_group(sycl::range(2), sycl::range(32), [=](sycl::group<1> group) {
        group.parallel_for_work_item([&](sycl::h_item<1> i) { shared[i.get_global_id(0)] = 1; });
        group.parallel_for_work_item([&](sycl::h_item<1> i) {
          shared[64 + i.get_global_id(0)] = shared[i.get_global_id(0) ^ (fault ? 32 : 16)];
        });
      });
    });
  });

  // Equal values pass, with a warning. What the memory held before does not count.
  // CHECK: warning: data-race: both write the same value
  // CHECK-LABEL: twins equal-values
  // CHECK: error: data-race: nothing orders
  twins.add("equal-values", [](int fault) {
    launch(4, [=](Item me) { me.shared[0] = me.global == 100 ? fault : 0; });
  });
}
