// A finding shows its line, its inlined calls, its variable and the host's stacks.
//
// REQUIRES: emulator
// RUN: %{build} -g -O0 -o %t.0.out
// RUN: %{run} sh %S/Inputs/each.sh %t.0.out 2>&1 | FileCheck %s
// RUN: %{build} -g -O2 -o %t.2.out
// RUN: %{run} sh %S/Inputs/each.sh %t.2.out 2>&1 | FileCheck %s
//
// What signatures are made of is as it would be without all this.
// RUN: rm -f %t.json
// RUN: not env SYCL_EMU_FINDINGS=%t.json %{run} %t.2.out 1
// RUN: FileCheck %s --check-prefix=JSON < %t.json
// JSON:      "message":"4-byte write at offset 16 of 16 bytes of device USM"
// JSON-SAME: "kernel":"overrunBuffer(sycl::_V1::queue&, int)::{lambda(sycl::_V1::handler&)#1}::operator()(sycl::_V1::handler&) const::Shift"
// JSON-SAME: "short_kernel":"overrunBuffer::Shift"
// JSON-SAME: "buffer":true,"variable":"output"
// JSON-SAME: "submitted":[{{.*}}{"function":"overrunBuffer","file":

#include <sycl/sycl.hpp>

#include <cstdlib>

struct Matrices {
  int *left, *right;
};

void increment(int *counter) {
  sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> atomic(*counter);
  atomic.fetch_add(1);
}

// CHECK:      error: use-after-free
// CHECK:      variable: matrices.right
// CHECK-NEXT: source: {{.*}}finding_details.cpp:[[@LINE-5]]
// CHECK-NEXT: {{^}}      [[@LINE-6]] |{{   }}atomic.fetch_add(1);
// CHECK-NEXT: {{^ +\|          \^$}}
// CHECK-NEXT: #0 {{.*}} at sycl/
// CHECK:      increment at {{.*}}finding_details.cpp:[[@LINE-9]]:10
// CHECK-NEXT: useFreed::lambda{{.*}} at {{.*}}finding_details.cpp:[[@LINE+12]]
// CHECK-NEXT: submitted by sycl::queue::single_task
// CHECK-NEXT: #0 useFreed at {{.*}}finding_details.cpp:[[@LINE+10]]
// CHECK-NEXT: #1 main at
// CHECK-NEXT: freed by sycl::free:
// CHECK-NEXT: #0 useFreed at {{.*}}finding_details.cpp:[[@LINE+6]]
// CHECK:      allocated by sycl::malloc_device<int>:
// CHECK-NEXT: #0 useFreed at {{.*}}finding_details.cpp:[[@LINE+3]]
void useFreed(sycl::queue &queue, int) {
  Matrices matrices{sycl::malloc_device<int>(4, queue)};
  matrices.right = sycl::malloc_device<int>(4, queue);
  sycl::free(matrices.right, queue);
  queue.single_task([=] { increment(matrices.right); });
}

// CHECK:      error: out-of-bounds: 4-byte write at offset 16 of 16 bytes of SYCL buffer memory
// CHECK-NEXT: kernel: overrunBuffer::Shift{{$}}
// CHECK:      variable: output
void overrunBuffer(sycl::queue &queue, int one) {
  sycl::buffer<int> buffer(4);
  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor output(buffer, handler, sycl::no_init);
    handler.parallel_for<class Shift>(4, [=](sycl::id<1> id) { output[id + one] = 1; });
  });
}

sycl::ext::oneapi::experimental::device_global<int[4]> histogram;

void overrunOne(sycl::queue &queue, int which) {
  int *result = sycl::malloc_shared<int>(1, queue);
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> before(4, handler), tile(4, handler);
    handler.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) {
      int scratch[4] = {};
      scratch[which == 0 ? 4 : which] = before[which] = 1;
      tile[which == 1 ? 4 : 0] = histogram[which == 2 ? 4 : 0];
      *result = scratch[which ^ 1];
    });
  });
}

// CHECK: 16 bytes of private variable
// CHECK: variable: scratch
void overrunPrivate(sycl::queue &queue, int one) { overrunOne(queue, one - 1); }

// CHECK: 16 bytes of local memory
// CHECK: variable: tile
void overrunLocal(sycl::queue &queue, int one) { overrunOne(queue, one); }

// CHECK: error: out-of-bounds
// CHECK: variable: histogram
void overrunGlobal(sycl::queue &queue, int one) { overrunOne(queue, one + 1); }

// CHECK:      error: out-of-bounds: zeCommandListAppendMemoryCopy
// CHECK:      source: {{.*}}finding_details.cpp:[[@LINE+8]]
// CHECK-NEXT: queue.copy(
// CHECK:      called by sycl::queue::copy<int>:
// CHECK-NEXT: #0 copyTooMuch at
// CHECK:      allocated by sycl::malloc_device<int>:
void copyTooMuch(sycl::queue &queue, int) {
  const int numbers[5] = {};
  int *memory = sycl::malloc_device<int>(4, queue);
  queue.copy(numbers, memory, 5);
}

int main(int argc, char **argv) try {
  constexpr std::array mistakes{useFreed,     overrunBuffer, overrunPrivate,
                                overrunLocal, overrunGlobal, copyTooMuch};
  sycl::queue queue;
  mistakes.at(std::atoi(argv[1]))(queue, argc - 1);
  queue.wait();
} catch (const sycl::exception &) {
  return 1;
}
