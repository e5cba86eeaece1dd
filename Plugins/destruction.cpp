// By the time a program has ended, the runtime has destroyed each handle and freed each allocation
// that it made, exactly once, and after all that was made from it: events before their pool, pools
// before their context. Nothing is used after its end (Level Zero, the notes on each zeXDestroy).
//
// REQUIRES: level_zero, level_zero_dev_kit
// RUN: %{build-traced} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/lifetimes.hpp"
#include "Inputs/programs.hpp"

void launchAndWait(int count, bool inOrder) {
  sycl::queue queue = makeQueue(inOrder);
  for (int i = 0; i < count; ++i)
    launchEmpty(queue);
  queue.wait_and_throw();
}

void eventOutlivesQueue(Trace &) {
  sycl::event event;
  {
    sycl::queue queue = makeQueue();
    event = launchEmpty(queue);
  }
  event.wait_and_throw();
}

void ownContexts(Trace &) {
  const sycl::device device;
  for (int i = 0; i < 3; ++i) {
    sycl::queue queue(sycl::context(device), device);
    launchEmpty(queue).wait_and_throw();
    useEachKindOfUsm(queue);
  }
}

void buffersAndUsm(Trace &) {
  sycl::queue queue = makeQueue();
  useBuffer(queue);
  useEachKindOfUsm(queue);
}

void checkLifetimes(suite::Case &c, const Trace &trace) {
  Lifetimes lifetimes(trace);
  for (const std::string &breach : lifetimes.breaches)
    c.fail(breach);
  c.check("a kernel was made", lifetimes.tallies["Kernel"].created > 0);
  for (const auto &[kind, tally] : lifetimes.tallies)
    c.equal(kind + " leaks", tally.created - tally.destroyed, 0);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (const auto &lists : listKinds) {
    const auto run = [&](const std::string &name, const std::function<void(Trace &)> &program) {
      runObserved(cases, name + "/" + lists.first, lists.second, program, checkLifetimes);
    };
    for (const auto &order : queueKinds)
      for (const int count : {1, 129})
        run(std::to_string(count) + "-kernels/" + order.first,
            [&](Trace &) { launchAndWait(count, order.second); });
    run("event-outlives-queue", eventOutlivesQueue);
    run("own-contexts", ownContexts);
    run("buffers-and-usm", buffersAndUsm);
  }
  return cases.finish();
}
