// A barrier holds back every command that is submitted to its queue afterwards, and a host task is
// one (sycl_ext_oneapi_enqueue_barrier). That an earlier host task has ended changes nothing.
//
// REQUIRES: aspect-usm_host_allocations, full
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#include <chrono>
#include <thread>

template <typename Task> sycl::event onHost(sycl::queue &queue, Task task) {
  return queue.submit([&](sycl::handler &handler) { handler.host_task(task); });
}

const auto pause20ms = [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };

void check(suite::Case &c, bool afterAnother) {
  sycl::queue queue(suite::queue().get_context(), suite::queue().get_device());
  const suite::Usm<int> cell(1, sycl::usm::alloc::host);
  const auto storeSlowly = [&](int value, int steps) {
    return queue.single_task([=, p = cell.get()] {
      for (volatile int i = 0; i < steps; i = i + 1) {
      }
      *p = value;
    });
  };
  storeSlowly(1, 0).wait();

  sycl::event earlier = afterAnother ? onHost(queue, pause20ms) : sycl::event();
  const int steps = queue.get_device().is_cpu() ? 400'000'000 : 20'000'000;
  queue.ext_oneapi_submit_barrier({storeSlowly(2, steps)});
  earlier.wait();
  pause20ms();
  int seen = 0;
  onHost(queue, [&] { seen = cell[0]; });
  queue.wait_and_throw();
  c.equal("what the host task saw", seen, 2);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("first-host-task", [](suite::Case &c) { check(c, false); });
  cases.run("after-another-has-ended", [](suite::Case &c) { check(c, true); });
  return cases.finish();
}
