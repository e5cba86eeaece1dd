// Queues, USM and the runtime's kernel cache may be used from many host threads at once (SYCL 2020,
// 4.5.2 "Common reference semantics" and 3.9.8.1 "Host-device coordination").
//
// REQUIRES: aspect-usm_device_allocations
// RUN: %{build} %threads_lib -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <future>
#include <vector>

constexpr int threads = 6, rounds = 25;

/// Each round allocates, so that allocation races with the other threads' kernels.
int countUp(sycl::queue queue, int value) {
  for (int round = 0; round < rounds; ++round) {
    const suite::Usm<int> cell(1, sycl::usm::alloc::device);
    const sycl::event uploaded = queue.copy(&value, cell.get(), 1);
    const sycl::event added = queue.single_task(uploaded, [=, p = cell.get()] { *p += round; });
    queue.copy(cell.get(), &value, 1, added).wait_and_throw();
  }
  return value;
}

template <typename MakeQueue> void run(suite::Cases &cases, const char *name, MakeQueue makeQueue) {
  cases.run(name, [&](suite::Case &c) {
    std::vector<std::future<int>> results;
    for (int i = 0; i < threads; ++i)
      results.push_back(
          std::async(std::launch::async, [&, i] { return countUp(makeQueue(), 1000 * i); }));
    for (int i = 0; i < threads; ++i)
      c.equal("thread " + std::to_string(i), results[i].get(),
              1000 * i + rounds * (rounds - 1) / 2);
  });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const auto newQueue = [] {
    return sycl::queue(suite::queue().get_context(), suite::queue().get_device());
  };
  run(cases, "a-queue-each", newQueue);
  run(cases, "one-in-order-queue", [] { return suite::queue(); });
  run(cases, "one-out-of-order-queue", [shared = newQueue()] { return shared; });
  return cases.finish();
}
