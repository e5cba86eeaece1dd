// Races between ESIMD threads, and between the lanes of one scatter.
//
// REQUIRES: emulator && !level_zero_v2_adapter
// RUN: %{build} -O2 -g -o %t.out
// RUN: %{run} sh %S/../../../twins.sh %t.out 2>&1 | FileCheck %s --implicit-check-not=data-race
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 sh %S/../../../twins.sh %t.out 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=data-race

#include <suite/esimd.hpp>

#include "Inputs/launch.hpp"

namespace experimental = sycl::ext::intel::experimental::esimd;

using Ints = esimd::simd<int, 8>;
using Offsets = esimd::simd<unsigned, 8>;

/// Two threads in each group.
template <typename Body> void launchThreads(int groups, Body body) {
  int *shared = zeros(1024);
  suite::queue().parallel_for(sycl::nd_range<1>(2 * groups, 2),
                              [=](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
                                esimd::slm_init<64>();
                                std::invoke(body, item.get_global_id(0), shared);
                              });
}

inline void publish(unsigned thread) { esimd::slm_block_store(32 * thread, Ints(thread)); }
inline void readOther(unsigned thread, int *shared) {
  esimd::slm_block_load<int, 8>(32 * (thread ^ 1)).copy_to(shared + 8 * thread);
}

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // CHECK-LABEL: twins slm
  // CHECK: error: data-race: nothing orders two threads of one work-group
  // CHECK-NEXT: access: 32-byte write
  // CHECK: allocation: 64 bytes of SLM
  twins.add("slm", [](int fault) {
    launchThreads(1, [=](unsigned thread, int *shared) {
      publish(thread);
      if (!fault)
        esimd::barrier();
      readOther(thread, shared);
    });
  });

  // CHECK-LABEL: twins masked-lane
  // CHECK: error: data-race: nothing orders two threads
  // CHECK: lane: 7
  // CHECK: esimd.cpp:[[@LINE+5]]
  // CHECK: lane: 0
  twins.add("masked-lane", [](int fault) {
    launchThreads(1, [=](unsigned thread, int *shared) {
      const esimd::simd_mask<8> active = Ints(0, 1) < 7 + fault;
      esimd::scatter(shared, Offsets(28 * thread, 4), Ints(thread), active);
    });
  });

  // CHECK-LABEL: twins lanes-of-one-scatter
  // CHECK: error: data-race: two active lanes of one scatter
  // CHECK: lane: 2
  // CHECK: lane: 5
  twins.add("lanes-of-one-scatter", [](int fault) {
    launchThreads(1, [=](unsigned thread, int *shared) {
      Offsets offsets(64 * thread, 4);
      offsets[5] = 64 * thread + (fault ? 8 : 20);
      // Without the fault, a lane meets only those of the scatter before.
      for (int round = 0; round < 2 + shared[999]; ++round)
        esimd::scatter<int, 8>(shared, offsets + 4 * round, Ints(0, 1));
    });
  });

  // CHECK-LABEL: twins split-barrier
  // CHECK: error: data-race:
  twins.add("split-barrier", [](int fault) {
    launchThreads(1, [=](unsigned thread, int *shared) {
      using experimental::split_barrier_action;
      if (!fault)
        publish(thread);
      experimental::split_barrier<split_barrier_action::signal>();
      if (fault)
        publish(thread);
      experimental::split_barrier<split_barrier_action::wait>();
      readOther(thread, shared);
    });
  });

  // CHECK-LABEL: twins named-barrier
  // CHECK: error: data-race:
  twins.add("named-barrier", [](int fault) {
    launchThreads(1, [=](unsigned thread, int *shared) {
      constexpr int producer = 1, consumer = 2;
      esimd::named_barrier_init<2>();
      if (thread == 0)
        publish(thread);
      esimd::named_barrier_signal(1, thread == 0 ? producer : consumer, 1, 1);
      if (thread == 1 && !fault)
        esimd::named_barrier_wait(1);
      if (thread == 1)
        readOther(thread, shared);
    });
  });

  // CHECK-LABEL: twins fence-scope
  // CHECK: error: data-race: nothing orders two threads of different work-groups
  twins.add("fence-scope", [](int fault) {
    launchThreads(2, [=](unsigned thread, int *shared) {
      using namespace esimd;
      const simd<unsigned, 1> flag = 0;
      if (thread == 0) {
        Ints(1).copy_to(shared + 8);
        if (fault)
          fence<memory_kind::global, fence_flush_op::none, fence_scope::group>();
        else
          fence<memory_kind::global, fence_flush_op::none, fence_scope::gpu>();
        atomic_update<atomic_op::inc>(shared, flag);
      } else if (thread == 3) {
        while (atomic_update<atomic_op::load>(shared, flag)[0] == 0) {
        }
        fence<memory_kind::global, fence_flush_op::invalidate, fence_scope::gpu>();
        Ints(shared + 8).copy_to(shared + 16);
      }
    });
  });
}
