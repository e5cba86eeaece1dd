// Queues are thread-safe (SYCL 2020, the start of chapter 4), and a kernel may run while the host
// goes on. None of this may look like a deadlock or a misused handle to the driver.
//
// RUN: %{build} -o %t.out %threads_lib
// RUN: %{run} %t.out
// RUN: env UR_L0_USE_IMMEDIATE_COMMANDLISTS=0 %{run} %t.out

#include <suite/device.hpp>
#include <sycl/sycl.hpp>

#include <thread>

constexpr int threadCount = 8, rounds = 50;

/// Each thread counts in memory of its own, on the queue that `queueFor()` gives it.
template <typename QueueFor> void countInThreads(suite::Case &c, QueueFor queueFor) {
  int counts[threadCount] = {};
  std::vector<std::thread> threads;
  for (int &count : counts)
    threads.emplace_back([&] {
      sycl::queue queue = queueFor();
      for (int round = 0; round < rounds; ++round) {
        int *cell = sycl::malloc_device<int>(1, queue);
        const sycl::event added =
            queue.single_task(queue.copy(&count, cell, 1), [=] { *cell += 1; });
        queue.copy(cell, &count, 1, added).wait_and_throw();
        sycl::free(cell, queue);
      }
    });
  for (std::thread &thread : threads)
    thread.join();
  c.each("count", counts, threadCount, [](int) { return rounds; });
}

void slowHostTask(suite::Case &c) {
  const suite::Usm<int> value(1);
  int *cell = value.get();
  suite::queue().submit([&](sycl::handler &handler) {
    handler.host_task([=] {
      // Longer than the proof of a deadlock takes.
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
      *cell = 4;
    });
  });
  suite::queue().single_task([=] { *cell *= 3; }).wait_and_throw();
  c.equal("value", value[0], 12);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("one-in-order-queue", [](suite::Case &c) { countInThreads(c, suite::queue); });
  cases.run("one-queue",
            [](suite::Case &c) { countInThreads(c, [shared = sycl::queue()] { return shared; }); });
  cases.run("a-queue-each",
            [](suite::Case &c) { countInThreads(c, [] { return sycl::queue(); }); });
  cases.run("slow-host-task", slowHostTask);
  return cases.finish();
}
