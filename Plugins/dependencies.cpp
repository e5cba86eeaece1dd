// A dependency reaches Level Zero as an event that the later command waits for, and a kernel's
// event is signalled when the kernel has ended, not before (SYCL 2020, 4.6.6 "Event class"; Level
// Zero, "Events"). A gate, which only the host opens, holds commands back for as long as the test
// looks.
//
// REQUIRES: level_zero, level_zero_dev_kit, aspect-usm_host_allocations
// RUN: %{build-traced} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/native.hpp"

#include <chrono>
#include <thread>

bool isComplete(const sycl::event &event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

/// Time for a command that should wait to run all the same. A slow machine can only hide a fault.
void letCommandsRun() { std::this_thread::sleep_for(std::chrono::milliseconds(100)); }

void heldBehindGate(Trace &trace, bool inOrder) {
  sycl::queue first = makeQueue(inOrder), second = makeQueue(inOrder);
  const Cell cell(first);
  launchDigit(first, cell, 0).wait_and_throw();
  const Gate gate(first.get_context());
  trace.note("gate", gate.handle);
  sycl::event one = launchDigit(first, cell, 1, {gate.event()});
  sycl::event two = launchDigit(second, cell, 2, {one});
  // Asking for the status also sends off a batch.
  bool held = !isComplete(one) && !isComplete(two);
  letCommandsRun();
  held = held && !isComplete(one) && !isComplete(two) && cell.value() == 0;
  gate.open();
  two.wait_and_throw();
  const int value = cell.value();
  first.wait_and_throw();
  second.wait_and_throw();
  require(held, "held back by the gate");
  require(value == 12, "run in order: the digits are " + std::to_string(value));
}

void checkWaits(suite::Case &c, const Trace &trace) {
  const auto launches = trace.launches();
  const auto waitsFor = [&](const Call *launch, const void *event) {
    return std::any_of(&trace.first("gate"), launch + 1, [&](const Call &call) {
      return call.owner == launch->owner && call.waitsFor(event);
    });
  };
  if (!c.equal("launches", launches.size(), 3))
    return;
  c.check("a wait for the gate", waitsFor(launches[1], trace.first("gate").subject));
  c.check("a wait for the other queue's kernel", waitsFor(launches[2], launches[1]->signal));
}

int churn(unsigned state) {
  for (int i = 0; i < 2'000'000; ++i)
    state = (state ^ state >> 13) * 2654435761U + 1;
  return int(state | 1);
}

void completeAfterKernel(bool inOrder) {
  sycl::queue queue = makeQueue(inOrder);
  const Cell cell(queue);
  int *done = cell.get();
  sycl::event event = queue.single_task([=] { *done = churn(*done); });
  event.wait_and_throw();
  const int value = cell.value();
  queue.wait_and_throw();
  require(value == churn(0), "the kernel's result there when its event is complete");
}

/// The adapter adds no events between the commands of a list that it has created in order.
void orderedByTheDriver(Trace &) {
  sycl::queue queue = makeQueue(true);
  const Cell cell(queue);
  for (int digit = 1; digit <= 5; ++digit)
    launchDigit(queue, cell, digit);
  queue.wait_and_throw();
  require(cell.value() == 12345, "run in order: the digits are " + std::to_string(cell.value()));
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  for (const auto &[lists, environment] : listKinds)
    for (const auto &order : queueKinds) {
      const std::string variant = "/" + lists + "/" + order.first;
      runObserved(
          cases, "gate" + variant, environment,
          [&](Trace &trace) { heldBehindGate(trace, order.second); }, checkWaits);
      runObserved(cases, "completion" + variant, environment,
                  [&](Trace &) { completeAfterKernel(order.second); });
    }
  runObserved(cases, "in-order-list", {immediateLists[0], {"UR_L0_USE_DRIVER_INORDER_LISTS", "1"}},
              orderedByTheDriver);
  return cases.finish();
}
