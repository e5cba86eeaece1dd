// Races that the order and the scope of atomics and fences decide. The program is built at -O0,
// where orders and scopes reach the emulator as variables.
//
// REQUIRES: emulator && !level_zero_v2_adapter
// RUN: %{build} -O0 -g -o %t.out
// RUN: %{run} sh %S/../../../twins.sh %t.out 2>&1 | FileCheck %s --implicit-check-not=data-race
// RUN: %{run} env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 sh %S/../../../twins.sh %t.out 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=data-race

#include "Inputs/launch.hpp"

#include <sycl/atomic_fence.hpp>

using Order = sycl::memory_order;
using Scope = sycl::memory_scope;

/// The first work-item hands a value to the last of another work-group.
template <typename Send, typename Receive> void handOver(Send send, Receive receive) {
  launch(2, [=](Item me) {
    if (me.global == 0) {
      me.shared[1] = 42;
      send(Atomic(me.shared[0]));
    } else if (me.global == 2 * groupSize - 1) {
      receive(Atomic(me.shared[0]));
      me.shared[2] = me.shared[1];
    }
  });
}

void await(Atomic flag, Order order, int value = 1) {
  while (flag.load(order) != value) {
  }
}

int main(int argc, char **argv) {
  const Twins twins(argc, argv);

  // CHECK-LABEL: twins no-release
  // CHECK: error: data-race: {{.*}} a release and an acquire, at device scope
  twins.add("no-release", [](int fault) {
    handOver([=](Atomic flag) { flag.store(1, fault ? Order::relaxed : Order::release); },
             [](Atomic flag) { await(flag, Order::acquire); });
  });

  // CHECK-LABEL: twins no-acquire
  // CHECK: error: data-race:
  twins.add("no-acquire", [](int fault) {
    handOver([](Atomic flag) { flag.fetch_add(1, Order::release); },
             [=](Atomic flag) { await(flag, fault ? Order::relaxed : Order::acquire); });
  });

  // CHECK-LABEL: twins narrow-fence
  // CHECK: error: data-race:
  twins.add("narrow-fence", [](int fault) {
    handOver(
        [=](Atomic flag) {
          sycl::atomic_fence(Order::release, fault ? Scope::work_group : Scope::device);
          flag.store(1);
        },
        [](Atomic flag) {
          await(flag, Order::relaxed);
          sycl::atomic_fence(Order::acquire, Scope::device);
        });
  });

  // An update continues a release sequence, and a store does not.
  // CHECK-LABEL: twins release-sequence
  // CHECK: error: data-race:
  twins.add("release-sequence", [](int fault) {
    handOver([](Atomic flag) { flag.store(1, Order::release); },
             [=](Atomic flag) {
               await(flag, Order::relaxed);
               fault ? flag.store(2) : void(flag.exchange(2));
               await(flag, Order::acquire, 2);
             });
  });

  // CHECK-LABEL: twins narrow-counter
  // CHECK: error: data-race: the scope of an atomic, work_group, is too narrow {{.*}} device or wider
  // CHECK-NEXT: access: 4-byte atomic write
  twins.add("narrow-counter", [](int fault) {
    launch(1 + fault,
           [](Item me) { Atomic(me.shared[0]).fetch_add(1, Order::relaxed, Scope::work_group); });
  });

  // CHECK-LABEL: twins plain-beside-atomic
  // CHECK: error: data-race: {{.*}} a barrier that fences local memory
  twins.add("plain-beside-atomic", [](int fault) {
    launch(1, [=](Item me) {
      if (me.local == 0)
        me.tile[0] = 0;
      if (!fault)
        me.barrier();
      ++Atomic(me.tile[0]);
    });
  });

  // CHECK-LABEL: twins lock
  // CHECK: error: data-race:
  twins.add("lock", [](int fault) {
    launch(3, [=](Item me) {
      const Atomic lock(me.shared[0]);
      for (int free = 0; !lock.compare_exchange_strong(free, 1, Order::acquire, Order::relaxed);)
        free = 0;
      ++me.shared[1];
      lock.store(0, fault ? Order::relaxed : Order::release);
    });
  });

  // A release passes on what a barrier has ordered before it.
  // CHECK-LABEL: twins last-group-sums
  // CHECK: error: data-race:
  twins.add("last-group-sums", [](int fault) {
    launch(4, [=](Item me) {
      me.shared[2 + me.global] = 1;
      if (!fault)
        me.barrier();
      if (me.local == 0 && Atomic(me.shared[0]).fetch_add(1, Order::acq_rel) == 3)
        for (int i = 0; i < 4 * groupSize; ++i)
          me.shared[1] += me.shared[2 + i];
    });
  });
}
