// A command starts only after those that it depends on: through an event, an in-order queue or an
// accessor. Waiting for it makes its results visible (SYCL 2020, 3.7.1.2 "SYCL command groups and
// execution order" and 3.9.8 "Coordination and synchronization").
//
// REQUIRES: aspect-usm_shared_allocations, aspect-usm_device_allocations
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out

#include <suite/device.hpp>

#if __has_include(<sycl/detail/host_task_impl.hpp>)
#include <sycl/detail/host_task_impl.hpp>
#endif

#include <chrono>
#include <thread>

using Word = std::uint32_t;

// The first step is slow, so that a later one that does not wait overtakes it.
constexpr int slow = 300000, steps = 6;

/// Steps do not commute.
Word advance(Word value, int step) {
  for (int i = 0; i < (step == 0 ? slow : 1); ++i)
    value = (value ^ value >> 13) * 2654435761U + step + 1;
  return value;
}

Word afterAllSteps() {
  Word value = 1;
  for (int step = 0; step < steps; ++step)
    value = advance(value, step);
  return value;
}

sycl::queue outOfOrderQueue() {
  return {suite::queue().get_context(), suite::queue().get_device()};
}

sycl::event submitStep(sycl::queue &queue, Word *value, int step, const sycl::event &after = {}) {
  return queue.single_task(after, [=] { *value = advance(*value, step); });
}

/// `chain(Word *)` submits the steps and waits for them.
template <typename Chain> void run(suite::Cases &cases, const std::string &name, Chain chain) {
  cases.run(name, [&](suite::Case &c) {
    const suite::Usm<Word> value(1);
    value[0] = 1;
    chain(value.get());
    // Read before the host spends time on its own answer.
    const Word result = value[0];
    c.equal("value", result, afterAllSteps());
  });
}

void inOrderQueue(Word *value) {
  for (int step = 0; step < steps; ++step)
    submitStep(suite::queue(), value, step);
  suite::queue().wait_and_throw();
}

void eventsAcrossQueues(Word *value) {
  sycl::queue queues[] = {outOfOrderQueue(), outOfOrderQueue(), suite::queue()};
  sycl::event last;
  for (int step = 0; step < steps; ++step)
    last = submitStep(queues[step % 3], value, step, last);
  last.wait_and_throw();
}

void copiesBetweenKernels(Word *value) {
  sycl::queue queue = outOfOrderQueue();
  const suite::Usm<Word> cells(steps + 1, sycl::usm::alloc::device);
  sycl::event last = queue.copy(value, cells.get(), 1);
  for (int step = 0; step < steps; ++step) {
    Word *cell = cells.get() + step;
    last = queue.copy(cell, cell + 1, 1, submitStep(queue, cell, step, last));
  }
  queue.copy(cells.get() + steps, value, 1, last).wait_and_throw();
}

void hostTasks(Word *value) {
  sycl::queue queue = outOfOrderQueue();
  sycl::event last;
  for (int step = 0; step < steps; step += 2) {
    const sycl::event kernel = submitStep(queue, value, step, last);
    last = queue.submit([&](sycl::handler &handler) {
      handler.depends_on(kernel);
      handler.host_task([=] { *value = advance(*value, step + 1); });
    });
  }
  last.wait_and_throw();
}

// The buffer's destructor waits, and writes back.
void accessors(Word *value) {
  sycl::queue queue = outOfOrderQueue();
  Word plain = *value;
  {
    sycl::buffer<Word> buffer(&plain, 1);
    for (int step = 0; step < steps; ++step)
      queue.submit([&](sycl::handler &handler) {
        const sycl::accessor cell(buffer, handler);
        handler.single_task([=] { cell[0] = advance(cell[0], step); });
      });
  }
  *value = plain;
}

void pollingStatus(Word *value) {
  sycl::queue queue = outOfOrderQueue();
  for (int step = 0; step < steps; ++step) {
    const sycl::event event = submitStep(queue, value, step);
    while (event.get_info<sycl::info::event::command_execution_status>() !=
           sycl::info::event_command_status::complete)
      std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  run(cases, "in-order-queue", inOrderQueue);
  run(cases, "events-across-queues", eventsAcrossQueues);
  run(cases, "copies-between-kernels", copiesBetweenKernels);
  run(cases, "host-tasks", hostTasks);
  run(cases, "accessors", accessors);
  run(cases, "polling-status", pollingStatus);
  return cases.finish();
}
