// The driver's findings, as a SYCL program meets them. Each defect has a clean twin.
//
// REQUIRES: emulator
// RUN: %{build} -o %t.out %threads_lib
// RUN: env SYCL_EMU_LEAKS_ARE_ERRORS=1 %{run} %t.out 2>&1 | count 0

#include <suite/device.hpp>
#include <sycl/sycl.hpp>

#include <string_view>
#include <thread>

// RUN: rm -f %t.json
// RUN: not env SYCL_EMU_FINDINGS=%t.json %{run} %t.out host-write 2>&1 \
// RUN:   | FileCheck %s --check-prefix=HOST-WRITE
// HOST-WRITE: sycl-emu: error: address-space: the host accessed device USM
// HOST-WRITE: allocation: 28 bytes of device USM at 0x{{.*}}, offset 8
// RUN: FileCheck %s --check-prefix=JSON < %t.json
// JSON: {"severity":"error","kind":"address-space",{{.*}}"size":28}}
void hostWrite(sycl::queue &queue, bool faulty) {
  int *memory =
      sycl::malloc<int>(7, queue, faulty ? sycl::usm::alloc::device : sycl::usm::alloc::host);
  static_cast<volatile int *>(memory)[2] = 1;
  sycl::free(memory, queue);
}

// RUN: not %{run} %t.out long-copy 2>&1 | FileCheck %s --check-prefix=LONG-COPY
// LONG-COPY: sycl-emu: error: out-of-bounds: {{.*}} the destination of a copy (29 bytes)
void longCopy(sycl::queue &queue, bool faulty) {
  const char text[29] = {};
  char *memory = sycl::malloc_device<char>(28, queue);
  queue.copy(text, memory, faulty ? 29 : 28).wait();
  sycl::free(memory, queue);
}

// RUN: not %{run} %t.out stale-fill 2>&1 | FileCheck %s --check-prefix=STALE-FILL
// STALE-FILL: sycl-emu: error: use-after-free: {{.*}} the destination of a fill
void staleFill(sycl::queue &queue, bool faulty) {
  void *old = sycl::malloc_device(8, queue);
  sycl::free(old, queue);
  void *fresh = sycl::malloc_device(8, queue);
  queue.memset(faulty ? old : fresh, 0, 8).wait();
  sycl::free(fresh, queue);
}

// RUN: %{run} %t.out leak 2>&1 | FileCheck %s --check-prefix=LEAK
// LEAK: sycl-emu: warning: handle-lifetime: leaked at exit: 1 allocation of device USM (12 bytes)
void leak(sycl::queue &queue, bool faulty) {
  if (void *memory = sycl::malloc_device(12, queue); !faulty)
    sycl::free(memory, queue);
}

// RUN: not %{run} %t.out unordered 2>&1 | FileCheck %s --check-prefix=UNORDERED
// UNORDERED:     sycl-emu: error: data-race: two commands touch the same bytes
// UNORDERED-DAG: command: fill in command list
// UNORDERED-DAG: kernel: Store
// UNORDERED:     allocation: 8 bytes of device USM at 0x{{.*}}, offset 4
class Store;

sycl::event store(sycl::queue &queue, int *target) {
  return queue.single_task<Store>([=] { *target = 1; });
}

void unordered(sycl::queue &queue, bool faulty) {
  int *pair = sycl::malloc_device<int>(2, queue);
  queue.memset(pair, 0, faulty ? 5 : 4);
  store(queue, pair + 1);
  queue.wait();
  sycl::free(pair, queue);
}

// With two cards, neither context is the driver's default one.
// RUN: not %{run} env SYCL_EMU_TOPOLOGY=devices=2 %t.out other-context 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OTHER-CONTEXT
// OTHER-CONTEXT: error: address-space: 4-byte write of host USM that belongs to another context
void otherContext(sycl::queue &queue, bool faulty) {
  const sycl::context owner = faulty ? sycl::context(queue.get_device()) : queue.get_context();
  int *memory = sycl::malloc_host<int>(1, owner);
  store(queue, memory).wait();
  sycl::free(memory, owner);
}

// RUN: %{run} env SYCL_EMU_TOPOLOGY=gpu=bmg %t.out host-atomic
// RUN: not %{run} env SYCL_EMU_TOPOLOGY=gpu=pvc %t.out host-atomic 2>&1 \
// RUN:   | FileCheck %s --check-prefix=HOST-ATOMIC
// HOST-ATOMIC: error: address-space: {{.*}} by a card that has no atomics on host memory
void hostAtomic(sycl::queue &queue, bool) {
  int *count = new (sycl::malloc_host<int>(1, queue)) int(0);
  using Atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
  queue.single_task([=] { ++Atomic(*count); }).wait();
  sycl::free(count, queue);
}

class Await;

sycl::event await(sycl::queue &queue, volatile int *flag) {
  return queue.single_task<Await>([=] {
    while (*flag == 0) {
    }
  });
}

// RUN: not %{run} %t.out endless-wait 2>&1 | FileCheck %s --check-prefix=ENDLESS-WAIT
// ENDLESS-WAIT: sycl-emu: error: deadlock:
// ENDLESS-WAIT: kernel: Await
// ENDLESS-WAIT: submitted
// ENDLESS-WAIT: note: compile with -g
void endlessWait(sycl::queue &queue, bool faulty) {
  int *flag = new (sycl::malloc_host<int>(1, queue)) int(0);
  sycl::event event = await(queue, flag);
  std::thread late([=] {
    std::this_thread::sleep_for(std::chrono::milliseconds(faulty ? 0 : 400));
    __atomic_store_n(flag, !faulty, __ATOMIC_RELEASE);
  });
  event.wait();
  late.join();
  sycl::free(flag, queue);
}

int main(int argc, char **argv) {
  const std::pair<std::string_view, void (*)(sycl::queue &, bool)> defects[] = {
      {"host-write", hostWrite},   {"long-copy", longCopy},
      {"stale-fill", staleFill},   {"leak", leak},
      {"unordered", unordered},    {"other-context", otherContext},
      {"host-atomic", hostAtomic}, {"endless-wait", endlessWait}};
  sycl::queue queue;
  try {
    for (const auto &[name, program] : defects)
      if (argc == 1 || name == argv[1])
        program(queue, argc > 1);
  } catch (const sycl::exception &) {
    // Swallowing the error must not hide the finding from the exit status.
  }
}
