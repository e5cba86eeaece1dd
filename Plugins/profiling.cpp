// Profiling times are nanoseconds, and a command is submitted, starts and ends in that order (SYCL
// 2020, 4.6.6.5 "Profiling information descriptors"). Level Zero gives a timer's resolution in
// whole nanoseconds under one stype and as a frequency under the other; a runtime must be right
// even if a tick is no whole nanosecond. The host's clock, read on each side of each device time,
// bounds the truth however busy the machine is.
//
// REQUIRES: level_zero, level_zero_dev_kit, aspect-queue_profiling
// RUN: %{build-traced} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/native.hpp"

#include <chrono>
#include <thread>

using Clock = std::chrono::steady_clock;

/// A device time, in any unit, that was taken between two host times.
struct Reading {
  Clock::time_point before;
  double time;
  Clock::time_point after;
};

/// `read()` gives the device's time in nanoseconds.
template <typename Read> void requireHostPace(Read read) {
  // Clocks may drift apart, and a GPU's nominal frequency is not exact.
  constexpr double tolerance = 0.02;
  const auto take = [&] { return Reading{Clock::now(), double(read()), Clock::now()}; };
  std::int64_t least = 0, most = 0;
  double passed = 0;
  // Bounds that a delay has pulled apart would let a wrong pace through, so they are taken again.
  for (int tries = 0; tries == 0 || (tries < 20 && most > least + least / 4); ++tries) {
    const Reading first = take();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    const Reading second = take();
    least = std::chrono::nanoseconds(second.before - first.after).count();
    most = std::chrono::nanoseconds(second.after - first.before).count();
    passed = second.time - first.time;
  }
  require(passed >= least * (1 - tolerance) && passed <= most * (1 + tolerance),
          "at the host's pace: " + std::to_string(std::int64_t(passed)) + " ns passed, expected " +
              std::to_string(least) + " to " + std::to_string(most));
}

namespace profiling = sycl::info::event_profiling;

sycl::queue profilingQueue() {
  return makeQueue({sycl::property::queue::enable_profiling(), sycl::property::queue::in_order()});
}

void eventTimes(Trace &) {
  sycl::queue queue = profilingQueue();
  launchEmpty(queue).wait_and_throw();
  requireHostPace([&] { return launchEmpty(queue).get_profiling_info<profiling::command_end>(); });
}

ze_device_properties_t propertiesUnder(ze_structure_type_t tag) {
  ze_device_properties_t properties = {tag};
  ok(zeDeviceGetProperties(native(sycl::device()), &properties));
  return properties;
}

void driverFrequency(Trace &) {
  const double hertz = propertiesUnder(ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2).timerResolution;
  const double tick = propertiesUnder(ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES).timerResolution;
  require(std::abs(1e9 / hertz - tick) < 1, "the same tick under both tags");
  requireHostPace([&, device = native(sycl::device())] {
    std::uint64_t host = 0, ticks = 0;
    ok(zeDeviceGetGlobalTimestamps(device, &host, &ticks));
    return double(ticks) * 1e9 / hertz;
  });
}

void order(Trace &) {
  sycl::queue queue = profilingQueue();
  const Cell from(queue), to(queue);
  const Clock::time_point begin = Clock::now();
  const sycl::event events[] = {launchDigit(queue, from, 1), queue.copy(from.get(), to.get(), 1),
                                queue.fill(from.get(), 0, 1), launchEmpty(queue)};
  queue.wait_and_throw();
  const std::uint64_t whole = std::chrono::nanoseconds(Clock::now() - begin).count();
  require(to.value() == 1 && from.value() == 0, "the commands' results");
  std::uint64_t previousEnd = 0;
  for (const sycl::event &event : events) {
    const auto start = event.get_profiling_info<profiling::command_start>();
    const auto end = event.get_profiling_info<profiling::command_end>();
    require(event.get_profiling_info<profiling::command_submit>() <= start, "submitted first");
    require(start <= end && end - start <= whole, "a duration within the host's");
    require(std::exchange(previousEnd, end) <= start, "started after the command before it");
  }
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  // The reference runtime takes its timer from here. A real GPU runs each case on its own timer.
  const std::pair<std::string, const char *> timers[] = {{"1ns", "timer-hz=1000000000"},
                                                         {"80ns", "timer-hz=12500000"},
                                                         {"1.67ns", "timer-hz=600000000"}};
  for (const auto &[tick, topology] : timers) {
    const Environment environment = {{"SYCL_EMU_TOPOLOGY", topology}};
    runObserved(cases, "driver-frequency/" + tick, environment, driverFrequency);
    runObserved(cases, "event-times/" + tick, environment, eventTimes);
  }
  for (const auto &[lists, environment] : listKinds)
    runObserved(cases, "order/" + lists, environment, order);
  return cases.finish();
}
