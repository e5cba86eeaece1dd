// A barrier on an out-of-order queue holds every later command back until all earlier ones, or
// those that it names, have ended (intel/llvm, sycl_ext_oneapi_enqueue_barrier). An adapter may
// spread a queue over several lists, so more commands follow the barrier than it has lists.
//
// REQUIRES: level_zero, level_zero_dev_kit, aspect-usm_host_allocations
// RUN: %{build-traced} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/programs.hpp"

#include <list>

constexpr int readers = 9, written = 7;

void readBehindBarrier(Trace &trace, bool acrossQueues) {
  sycl::queue writing = makeQueue(), reading = acrossQueues ? makeQueue() : writing;
  const Cell source(writing);
  const sycl::event filled = writing.memset(source.get(), written, 1);
  acrossQueues ? reading.ext_oneapi_submit_barrier({filled}) : reading.ext_oneapi_submit_barrier();
  std::list<Cell> copies;
  while (copies.size() < readers)
    reading.copy(source.get(), copies.emplace_back(reading).get(), 1);
  reading.wait_and_throw();
  writing.wait_and_throw();
  for (const Cell &copy : copies)
    trace.note("copy", copy.value());
}

void checkCopies(suite::Case &c, const Trace &trace) {
  c.equal("copies", trace.count("copy"), readers);
  for (const Call *copy : trace.all("copy"))
    c.equal("the value behind the barrier", copy->number, written);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (const auto &[lists, environment] : listKinds)
    for (const bool acrossQueues : {false, true})
      runObserved(
          cases, (acrossQueues ? "across-queues/" : "one-queue/") + lists, environment,
          [=](Trace &trace) { readBehindBarrier(trace, acrossQueues); }, checkCopies);
  return cases.finish();
}
