// gdb sees kernels. Each file in Inputs is one session, with what it must print.
//
// REQUIRES: emulator, gdb
// RUN: %{build} -g -O0 -o %t.out
// DEFINE: %{gdb} = %{run} env -u SYCL_EMU_SEED sycl-emu gdb -nx -batch -x %S/Inputs/markers.gdb
// RUN: %{gdb} -x %S/Inputs/stepping.gdb %t.out 2>&1 | FileCheck %S/Inputs/stepping.gdb
// RUN: %{gdb} -x %S/Inputs/findings.gdb --args %t.out faulty 2>&1 | FileCheck %S/Inputs/findings.gdb
// RUN: %{gdb} -x %S/Inputs/waiting.gdb --args %t.out waiting 2>&1 | FileCheck %S/Inputs/waiting.gdb
// RUN: %{gdb} -x %S/Inputs/call.gdb --args %t.out call 2>&1 | FileCheck %S/Inputs/call.gdb
//
// With no debugger to catch a trap, debuggable kernels give the results and findings of plain ones.
// RUN: %{run} env SYCL_EMU_DEBUG_KERNELS=1 %t.out | FileCheck %s --check-prefix=RESULT
// RESULT: sum 96
// RUN: not %{run} env -u SYCL_EMU_SEED SYCL_EMU_DEBUG_KERNELS=1 %t.out faulty 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FAULTY
// FAULTY: error: data-race
// FAULTY: error: uninitialised
// FAULTY: error: out-of-bounds

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

#include <cstdio>
#include <numeric>
#include <string_view>

namespace esimd = sycl::ext::intel::esimd;

int twice(int number) {
  const int doubled = 2 * number;
  return doubled;
}

void reverse(sycl::queue &queue, int *values) {
  int bias = 5;
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> tile(4, handler);
    handler.parallel_for(sycl::nd_range<1>(8, 4), [=](sycl::nd_item<1> item) {
      const int global = item.get_global_id(0), local = item.get_local_id(0);
      tile[local] = twice(global) + bias; // @before-barrier
      sycl::group_barrier(item.get_group());
      int mirrored = tile[3 - local];
      if (mirrored > 1000)
        mirrored = 0;            // @never
      values[global] = mirrored; // @after-barrier
    });
  });
}

void copyVectors(sycl::queue &queue, int *values) {
  queue.parallel_for(sycl::nd_range<1>(2, 1), [=](sycl::nd_item<1> item) SYCL_ESIMD_KERNEL {
    const int first = 4 * item.get_global_id(0);
    const int head = values[first];
    const esimd::simd<int, 4> vector(values + first); // @esimd
    vector.copy_to(values + first + (head < 0));
  });
}

void store(int *target, int index) { target[index] = 1; }

void makeMistakes(sycl::queue &queue, int *values) {
  queue.parallel_for(2, [=](sycl::id<1> id) { values[0] = id; });
  queue.parallel_for(9, [=](sycl::id<1> id) {
    const int index = id;
    int unset;
    if (index != 3)
      unset = 0;
    if (unset == 7)
      return;
    store(values, index);
  });
}

void waitForever(sycl::queue &queue, int *flag) {
  using Atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
  queue.parallel_for(sycl::nd_range<1>(2, 2), [=](sycl::nd_item<1> item) {
    int tries = 0;
    while (Atomic(*flag).load() != -1 && tries < 5000)
      ++tries;
    const int awaited = -2 - int(item.get_local_id(0));
    while (Atomic(*flag).load() != awaited) {
    }
  });
}

int main(int argc, char **argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  sycl::queue queue(sycl::property::queue::in_order{});
  int *values = sycl::malloc_device<int>(8, queue);
  reverse(queue, values);
  if (mode == "faulty")
    makeMistakes(queue, values);
  else if (mode == "call")
    queue.memset(values, 0, 33);
  else if (mode == "waiting")
    waitForever(queue, values);
  else
    copyVectors(queue, values);
  int results[8];
  queue.copy(values, results, 8).wait();
  std::printf("sum %d\n", std::accumulate(results, results + 8, 0));
  sycl::free(values, queue);
}
