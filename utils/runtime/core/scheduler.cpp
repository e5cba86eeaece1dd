// A task's life: it is queued, becomes ready, runs and is retired.
#include "core/scheduler.h"

#include "core/execute.h"
#include "core/lock.h"
#include "core/permissions.h"
#include "core/reporting.h"

#include <algorithm>
#include <utility>

namespace emu {
namespace {

/// Lasts at least a tick: the adapters take equal times for a timer that has wrapped around.
ze_kernel_timestamp_data_t ticksSince(std::uint64_t nanoseconds, const Device &device) {
  const std::uint64_t start = device.ticks(nanoseconds);
  std::uint64_t end = start;
  while (end == start)
    end = device.ticks(nanosecondsNow());
  return {start, end};
}

} // namespace

class Scheduler::RunningLaunch : public LaunchObserver {
public:
  RunningLaunch(Scheduler &scheduler, Task &task) : scheduler(scheduler), task(task) {}

  bool nothingElseCanRun(std::uint64_t progress) override {
    const std::lock_guard guard(driverLock);
    return scheduler.polls(task, progress);
  }

  std::optional<Finding> forbids(const MemoryObject &object, AccessKind kind) const override {
    const char *why = whyForbidden(object, kind, task.stream->context, *task.stream->device);
    if (!why)
      return std::nullopt;
    return Finding{FindingKind::AddressSpace,
                   std::string("of ") + describe(object.kind) + " " + why};
  }

  void touched(std::unique_ptr<Footprint> given) override { footprint = std::move(given); }

  std::shared_ptr<Footprint> footprint;

private:
  Scheduler &scheduler;
  Task &task;
};

const std::shared_ptr<const Command> &Scheduler::marker() {
  static const auto *const command = new auto(
      std::make_shared<const Command>(Command{.what = "synchronization", .afterEarlier = true}));
  return *command;
}

void Scheduler::submit(const std::shared_ptr<Stream> &stream,
                       std::shared_ptr<const Command> command,
                       std::initializer_list<std::shared_ptr<Object>> carriers) {
  require(!lost, ZE_RESULT_ERROR_DEVICE_LOST);
  Task task = {std::move(command)};
  task.uses.reserve(task.command->waits.size() + 4);
  for (const auto &event : task.command->waits) {
    task.waits.push_back(event->signal);
    if (!event->counterBased)
      task.uses.push_back(event);
  }
  if (const auto &event = task.command->signals) {
    if (event->counterBased)
      event->signal = std::make_shared<Signal>();
    else
      task.uses.push_back(event);
    task.signal = event->signal;
  }
  if (auto kernel = task.command->kernel())
    task.uses.push_back(std::move(kernel));
  if (!task.command->onlyOrders()) {
    task.uses.insert(task.uses.end(), carriers);
    schedule->submitted(task);
  }
  enqueue(stream, std::move(task));
}

void Scheduler::submit(const std::shared_ptr<Stream> &stream, const std::shared_ptr<Fence> &fence) {
  require(!lost, ZE_RESULT_ERROR_DEVICE_LOST);
  enqueue(stream, {.command = marker(), .signal = fence->signal, .uses = {fence}});
}

void Scheduler::enqueue(const std::shared_ptr<Stream> &stream, Task task) {
  readSharedSignals();
  task.stream = stream.get();
  task.number = submitted++;
  task.clock = host;
  for (const auto &object : task.uses)
    ++object->pendingUses;
  if (stream->tasks.empty())
    busy.push_back(stream);
  if (Task &queued = stream->tasks.emplace_back(std::move(task)); queued.signal)
    queued.signal->signaller = &queued;
  advance();
}

void Scheduler::set(Signal &signal, const CommandClock &clock) {
  signal.set = true;
  ++signal.timesSet;
  signal.clock.join(clock);
  if (signal.shared) {
    published.join(clock);
    *signal.shared = true;
  }
}

void Scheduler::reset(Signal &signal) {
  signal.set = false;
  if (signal.shared)
    *signal.shared = false;
}

void Scheduler::setFromHost(Signal &signal) {
  schedule->hostLooks();
  set(signal, host);
  advance();
}

/// The stream's first queued task, if nothing holds it back any longer.
Task *Scheduler::nextToAdmit(Stream &stream) const {
  std::size_t underWay = 0;
  for (Task &task : stream.tasks) {
    if (task.state == Task::State::Queued) {
      const bool held = (task.command->afterEarlier && &task != &stream.tasks.front()) ||
                        !std::ranges::all_of(task.waits, &Signal::set);
      return held ? nullptr : &task;
    }
    underWay += task.state != Task::State::Polling;
    if (task.command->beforeLater || underWay == schedule->overlap())
      break;
  }
  return nullptr;
}

void Scheduler::admit(Task &task) {
  Stream &stream = *task.stream;
  // Commands start in order, so what one has waited for precedes the later ones too.
  stream.started.join(task.clock);
  for (const auto &signal : task.waits)
    stream.started.join(signal->clock);
  task.clock = stream.started;
  if (task.command->afterEarlier)
    task.clock.join(stream.finished);
  if (lost || task.command->onlyOrders())
    return retire(task);
  task.state = Task::State::Ready;
  active.push_back(&task);
}

void Scheduler::run(Task &task) {
  task.state = Task::State::Running;
  task.startedAt = nanosecondsNow();
  const Command *outer = std::exchange(runningCommand, task.command.get());
  for (const auto &observer : observers)
    if (!observer->starting(task))
      endProgram();
  callWorker();
  RunningLaunch launch(*this, task);
  {
    const Unlocked unlocked;
    if (!execute(task, engine, launch))
      endProgram();
  }
  for (const auto &observer : observers)
    observer->finished(task, finished, launch.footprint);
  runningCommand = outer;
  task.clock.add(finished++);
  retire(task);
  advance();
}

void Scheduler::retire(Task &task) {
  Stream &stream = *task.stream;
  stream.finished.join(task.clock);
  finishedOn[stream.device.get()].join(task.clock);
  if (task.command->beforeLater)
    stream.started.join(task.clock);
  if (task.command->resets)
    reset(*task.command->resets->signal);
  if (const auto &signal = task.signal) {
    signal->ticks = ticksSince(task.started() ? task.startedAt : nanosecondsNow(), *stream.device);
    if (signal->signaller == &task)
      signal->signaller = nullptr;
    set(*signal, task.clock);
  }
  for (const auto &object : task.uses)
    --object->pendingUses;
  std::erase(active, &task);
  stream.tasks.erase(std::ranges::find(stream.tasks, task.number, &Task::number));
}

/// Follows any change: admits what may start, and wakes whoever can go on.
void Scheduler::advance() {
  for (bool admitted = true; std::exchange(admitted, false);)
    for (const auto &stream : busy)
      for (; Task *task = nextToAdmit(*stream); admitted = true)
        admit(*task);
  std::erase_if(busy, [](const auto &stream) { return stream->tasks.empty(); });
  ++changes;
  if (std::ranges::any_of(waiters, &Waiter::satisfied) || lost)
    progress.notify_all();
  callWorker();
}

bool Scheduler::anyReady() const { return !std::ranges::all_of(active, &Task::started); }

void Scheduler::loseDevice() {
  lost = true;
  for (Task *task : std::vector(active))
    if (!task->started())
      retire(*task);
  for (const auto &stream : busy)
    for (Task &task : stream->tasks)
      task.waits.clear();
  advance();
}

std::uint64_t Scheduler::oldestPendingTask() const {
  std::uint64_t oldest = submitted;
  for (const auto &stream : busy)
    oldest = std::min(oldest, stream->tasks.front().number);
  return oldest;
}

} // namespace emu
