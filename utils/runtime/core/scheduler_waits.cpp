// The host's waits, and the proof that one cannot end.
#include "core/lock.h"
#include "core/reporting.h"
#include "core/scheduler.h"
#include "core/threads.h"

#include <algorithm>
#include <utility>

namespace emu {
namespace {

constexpr std::chrono::nanoseconds deadlockCheckInterval = std::chrono::milliseconds(100);

} // namespace

void Scheduler::tellHost(const CommandClock &clock) {
  host.join(clock);
  for (const auto &observer : observers)
    observer->hostWaited();
}

/// A task that can run now, and must before the signal is set. Running any other task could trap a
/// host thread in a kernel that waits for that thread.
Task *Scheduler::nextNeededFor(const Signal &signal) const {
  const auto runnable = [&](Task &task) {
    return task.state == Task::State::Ready && schedule->permits(task, active);
  };
  Task *goal = signal.signaller;
  for (std::size_t steps = 0; goal && steps < busy.size(); ++steps) {
    if (goal->state != Task::State::Queued)
      return runnable(*goal) ? goal : nullptr;
    auto task = goal->stream->tasks.begin();
    for (; task->state != Task::State::Queued; ++task)
      if ((goal->command->afterEarlier || task->command->beforeLater) && runnable(*task))
        return &*task;
    const auto unset = std::ranges::find(task->waits, false, &Signal::set);
    goal = unset == task->waits.end() ? nullptr : (*unset)->signaller;
  }
  return nullptr;
}

ze_result_t Scheduler::wait(std::shared_ptr<Signal> signal, std::uint64_t timeout,
                            const Object &subject) {
  schedule->hostLooks();
  readSharedSignals();
  bool satisfied = signal->set;
  const bool endless = timeout >= std::uint64_t(INT64_MAX);
  const auto heldBack = [this, endless, before = submitted] {
    return endless && std::ranges::any_of(active, [&](const Task *task) {
             return task->number < before && schedule->holdsHostBack(*task);
           });
  };
  if ((!satisfied && timeout > 0) || heldBack()) {
    const std::uint64_t start = nanosecondsNow();
    const auto waiter = waiters.insert(
        waiters.end(), {signal, signal->timesSet, subject, currentCall, threadId(), endless});
    while ((!(satisfied |= waiter->satisfied()) || heldBack()) && !lost) {
      if (Task *task = endless ? nextNeededFor(*signal) : nullptr) {
        run(*task);
        continue;
      }
      const std::uint64_t waited = nanosecondsNow() - start;
      if (!endless && waited >= timeout)
        break;
      // A kernel that polls makes the report itself, since it can say where it is.
      if (endless && std::chrono::nanoseconds(waited) >= deadlockCheckInterval && active.empty() &&
          provablyStuck())
        onDeadlock(*waiter);
      if (anyReady())
        watcherDoze.notify_one();
      waitUnlocked(progress, std::chrono::nanoseconds(std::min<std::uint64_t>(
                                 deadlockCheckInterval.count(), timeout - waited)));
    }
    waiters.erase(waiter);
  }
  if (lost || !satisfied)
    return lost ? ZE_RESULT_ERROR_DEVICE_LOST : ZE_RESULT_NOT_READY;
  tellHost(signal->clock);
  return ZE_RESULT_SUCCESS;
}

ze_result_t Scheduler::drain(const std::shared_ptr<Stream> &stream, std::uint64_t timeout,
                             const Object &subject) {
  if (lost)
    return ZE_RESULT_ERROR_DEVICE_LOST;
  if (stream->tasks.empty()) {
    schedule->hostLooks();
    tellHost(stream->finished);
    return ZE_RESULT_SUCCESS;
  }
  std::shared_ptr<Signal> end = stream->tasks.back().signal;
  if (stream->tasks.back().command != marker() || !stream->tasks.back().uses.empty()) {
    end = std::make_shared<Signal>();
    enqueue(stream, {.command = marker(), .signal = end});
  }
  return wait(std::move(end), timeout, subject);
}

ze_result_t Scheduler::drainDevices(const std::function<bool(const Device &)> &chosen,
                                    const Object &subject) {
  schedule->hostLooks();
  for (const auto &stream : std::vector(busy))
    if (chosen(*stream->device))
      drain(stream, forever, subject);
  for (const auto &[device, clock] : finishedOn)
    if (chosen(*device))
      tellHost(clock);
  return lost ? ZE_RESULT_ERROR_DEVICE_LOST : ZE_RESULT_SUCCESS;
}

/// Notes that the task's kernel is at a standstill. True if that is a deadlock.
bool Scheduler::polls(Task &task, std::uint64_t progress) {
  if (std::exchange(task.state, Task::State::Polling) != Task::State::Polling)
    advance();
  if (std::exchange(task.progress, progress) != progress) {
    task.standstills = 0;
    ++changes;
  }
  ++task.standstills;
  return provablyStuck();
}

bool Scheduler::provablyStuck() {
  // A kernel that has given the same count twice since the last reading has looked at memory in
  // between, and found nothing to do.
  const auto atStandstill = [](const Task *task) { return task->standstills >= 2; };
  if (hasPeers || !hostThreads.readingIsDue() || !std::ranges::all_of(active, atStandstill) ||
      std::ranges::any_of(waiters, &Waiter::satisfied))
    return false;
  for (Task *task : active)
    task->standstills = 0;
  std::vector<pid_t> waiting;
  for (const Waiter &waiter : waiters)
    if (waiter.endless)
      waiting.push_back(waiter.thread);
  return hostThreads.areStuck(waiting, changes);
}

} // namespace emu
