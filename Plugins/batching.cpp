// With regular command lists, the first adapter gathers UR_L0_BATCH_SIZE launches into a list. It
// closes each list before it executes it, and executes every launch once, by the time that anybody
// waits for it. The queue properties choose the kind of list (intel/llvm, EnvironmentVariables.md
// and sycl_ext_intel_queue_immediate_command_list).
//
// REQUIRES: level_zero, level_zero_dev_kit
// UNSUPPORTED: level_zero_v2_adapter
// RUN: %{build-traced} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/programs.hpp"

#include <map>
#include <set>

/// The number of launches in each executed list that has any, up to the note "waited".
std::vector<std::size_t> batches(suite::Case &c, const Trace &trace) {
  std::vector<std::size_t> sizes;
  std::map<const void *, std::size_t> launches;
  std::set<const void *> closed;
  for (const Call *call = trace.calls.begin(); call != &trace.first("waited"); ++call) {
    const std::string_view name = call->name;
    if (call->isLaunch()) {
      c.check("launched into an open list", closed.count(call->owner) == 0);
      ++launches[call->owner];
    } else if (name == "zeCommandListClose") {
      closed.insert(call->subject);
    } else if (name == "zeCommandListReset") {
      closed.erase(call->subject);
      launches.erase(call->subject);
    } else if (name == "executed") {
      c.check("closed before it is executed", closed.count(call->subject) == 1);
      if (launches[call->subject] > 0)
        sizes.push_back(launches[call->subject]);
    }
  }
  return sizes;
}

constexpr std::size_t launchCount = 9;

void launchDigits(Trace &trace, sycl::queue queue, bool waitForEvent = false) {
  const Cell cell(queue);
  sycl::event last;
  for (std::size_t digit = 1; digit <= launchCount; ++digit)
    last = launchDigit(queue, cell, digit);
  waitForEvent ? last.wait_and_throw() : queue.wait_and_throw();
  trace.note("waited");
  require(cell.value() == 123456789, "every launch ran once, in order");
}

void checkBatches(suite::Case &c, const Trace &trace, std::size_t size) {
  const std::vector<std::size_t> sizes = batches(c, trace);
  std::size_t total = 0;
  for (const std::size_t launches : sizes)
    total += launches;
  c.equal("launches executed", total, launchCount);
  // A list goes early when the queue is idle, so only the largest batch is certain.
  if (!sizes.empty())
    c.equal("the largest batch", *std::max_element(sizes.begin(), sizes.end()), size);
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (const std::size_t size : {1, 2, 4})
    for (const bool event : {false, true})
      runObserved(
          cases, "size-" + std::to_string(size) + (event ? "/event-wait" : "/queue-wait"),
          {regularLists[0], {"UR_L0_BATCH_SIZE", std::to_string(size)}},
          [=](Trace &trace) { launchDigits(trace, makeQueue(true), event); },
          [=](suite::Case &c, const Trace &trace) { checkBatches(c, trace, size); });

  namespace lists = sycl::ext::intel::property::queue;
  const sycl::property::queue::in_order inOrder;
  runObserved(
      cases, "property/immediate", {},
      [=](Trace &t) { launchDigits(t, makeQueue({inOrder, lists::immediate_command_list()})); },
      [](suite::Case &c, const Trace &trace) { c.equal("batches", batches(c, trace).size(), 0); });
  runObserved(
      cases, "property/regular", {},
      [=](Trace &t) { launchDigits(t, makeQueue({inOrder, lists::no_immediate_command_list()})); },
      [](suite::Case &c, const Trace &trace) { c.check("batched", !batches(c, trace).empty()); });
  return cases.finish();
}
