// When the driver refuses a call or loses the device, the program learns of it: through an
// exception or, for USM, a null pointer. It neither hangs nor crashes, nor carries on as if the
// work were done (SYCL 2020, 4.13 "Error handling" and 4.8.3 "USM allocations"). A case is named
// after its fault.
//
// REQUIRES: reference-runtime, level_zero_dev_kit
// RUN: %{build-traced} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/programs.hpp"

void launch(sycl::queue &queue) {
  launchEmpty(queue).wait_and_throw();
  queue.wait_and_throw();
}

void writeBuffer(sycl::queue &queue) {
  sycl::buffer<int> buffer{sycl::range(1)};
  queue.submit([&](sycl::handler &handler) {
    handler.fill(sycl::accessor(buffer, handler, sycl::write_only), 1);
  });
  queue.wait_and_throw();
}

/// Notes "thrown", with the error's code.
void attempt(Trace &trace, bool inOrder, void (*work)(sycl::queue &)) {
  try {
    sycl::queue queue = makeQueue(inOrder);
    work(queue);
  } catch (const sycl::exception &error) {
    trace.note("thrown", error.code().value());
  }
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const std::pair<std::string, void (*)(sycl::queue &)> faults[] = {
      {"launch-fails", launch},
      {"build-fails", launch},
      {"event-pool-fails", launch},
      {"device-lost", launch},
      {"allocation-fails", writeBuffer}};
  for (const auto &fault : faults)
    for (const auto &order : queueKinds)
      runObserved(
          cases, fault.first + "/" + order.first, {{"SYCL_EMU_INJECT", fault.first}},
          [&](Trace &trace) { attempt(trace, order.second, fault.second); },
          [&](suite::Case &c, const Trace &trace) {
            if (c.equal("exceptions", trace.count("thrown"), 1) && fault.first == "build-fails")
              c.equal("error code", sycl::errc(trace.first("thrown").number), sycl::errc::build);
          });
  runObserved(
      cases, "allocation-fails/usm", {{"SYCL_EMU_INJECT", "allocation-fails"}},
      [](Trace &) { require(sycl::malloc_device(4, makeQueue()) == nullptr, "a null pointer"); });
  // So that the cases above fail for the fault's sake, and no other.
  runObserved(cases, "no-fault", {}, [](Trace &) {
    sycl::queue queue = makeQueue();
    launch(queue);
    writeBuffer(queue);
    useEachKindOfUsm(queue);
  });
  return cases.finish();
}
