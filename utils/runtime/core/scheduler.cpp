#include "core/scheduler.h"

#include "core/lock.h"
#include "core/reporting.h"
#include "core/state.h"
#include "core/threads.h"

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <utility>

namespace emu {
namespace {

using namespace std::chrono_literals;

/// How long a ready task is left for the host to come and wait for it.
constexpr auto watchInterval = 200us;
constexpr int idleIntervalsBeforeParking = 25;
constexpr unsigned maxWorkers = 64;
constexpr std::chrono::nanoseconds deadlockCheckInterval = 100ms;
/// Under a seed, a kernel that has run this long may be waiting for a later task.
constexpr std::chrono::nanoseconds seededOvertakeAfter = 2s;

/// Waits on a condition variable under the driver's lock, which the caller holds.
void waitFor(std::condition_variable &condition, std::optional<std::chrono::nanoseconds> limit) {
  std::unique_lock lock(driverLock, std::adopt_lock);
  if (limit)
    condition.wait_for(lock, *limit);
  else
    condition.wait(lock);
  lock.release();
}

const Signal *firstUnset(const Task &task) {
  const auto found = std::ranges::find(task.waits, false, &Signal::set);
  return found == task.waits.end() ? nullptr : found->get();
}

bool ready(const Stream &stream) {
  return !stream.running && !stream.tasks.empty() && !firstUnset(stream.tasks.front());
}

void set(Signal &signal) {
  signal.set = true;
  ++signal.timesSet;
}

/// Lasts at least a tick: the adapters take equal times for a timer that has wrapped around.
ze_kernel_timestamp_data_t ticksSince(std::uint64_t nanoseconds, const Device &device) {
  const std::uint64_t start = device.ticks(nanoseconds);
  std::uint64_t end = start;
  while (end == start)
    end = device.ticks(nanosecondsNow());
  return {start, end};
}

const std::shared_ptr<const Command> &marker() {
  static const auto *const command =
      new auto(std::make_shared<const Command>(Command{"synchronization"}));
  return *command;
}

/// icpx makes a program flush denormals to zero, which its kernels must not inherit.
class DefaultFloatingPoint {
public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&saved); }

private:
  std::fenv_t saved;
};

} // namespace

class Scheduler::Observer : public LaunchObserver {
public:
  Observer(Scheduler &scheduler, Stream &stream) : scheduler(scheduler), stream(stream) {}

  std::optional<Finding> forbids(const MemoryObject &, AccessKind) const override { return {}; }
  void touched(std::unique_ptr<Footprint>) override {}
  bool nothingElseCanRun(std::optional<std::uint64_t>) override {
    const std::lock_guard guard(driverLock);
    stream.polling = true;
    return scheduler.provablyStuck(1);
  }

private:
  Scheduler &scheduler;
  Stream &stream;
};

void Scheduler::submit(const std::shared_ptr<Stream> &stream,
                       std::shared_ptr<const Command> command,
                       std::initializer_list<std::shared_ptr<Object>> carriers) {
  require(!lost, ZE_RESULT_ERROR_DEVICE_LOST);
  Task task;
  task.uses.reserve(command->waits.size() + 3);
  for (const auto &event : command->waits) {
    task.waits.push_back(event->signal);
    if (!event->counterBased)
      task.uses.push_back(event);
  }
  if (const auto &event = command->signals) {
    if (event->counterBased)
      event->signal = std::make_shared<Signal>();
    else
      task.uses.push_back(event);
    task.signal = event->signal;
  }
  if (command->action)
    task.uses.insert(task.uses.end(), carriers);
  if (command->kernel) {
    task.uses.push_back(command->kernel);
    // Counting launches, since how many other commands an adapter submits depends on timing.
    constexpr std::uint64_t oddSpread = 0x9e3779b97f4a7c15;
    if (seed)
      task.seed = *seed + oddSpread * launches++;
  }
  task.command = std::move(command);
  enqueue(stream, std::move(task));
}

void Scheduler::submit(const std::shared_ptr<Stream> &stream, const std::shared_ptr<Fence> &fence) {
  require(!lost, ZE_RESULT_ERROR_DEVICE_LOST);
  enqueue(stream, {.command = marker(), .signal = fence->signal, .uses = {fence}});
}

void Scheduler::enqueue(const std::shared_ptr<Stream> &stream, Task task) {
  task.number = submitted++;
  for (const auto &object : task.uses)
    ++object->pendingUses;
  if (task.signal)
    task.signal->signaller = stream.get();
  if (stream->tasks.empty())
    busy.push_back(stream);
  stream->tasks.push_back(std::move(task));
  advance();
}

void Scheduler::setFromHost(Signal &signal) {
  set(signal);
  advance();
}

void Scheduler::run(Stream &stream) {
  const Task &task = stream.tasks.front();
  stream.running = true;
  stream.startedAt = nanosecondsNow();
  callWorker();
  {
    const Unlocked unlocked;
    const DefaultFloatingPoint environment;
    Observer observer(*this, stream);
    try {
      if (!task.command->action({*stream.device, task.seed, observer}))
        endProgram();
    } catch (const std::exception &error) {
      report({FindingKind::Unsupported,
              std::string("the engine failed in a ") + task.command->what + ": " + error.what()});
      endProgram();
    }
  }
  retire(stream);
  advance();
}

void Scheduler::retire(Stream &stream) {
  const Task &task = stream.tasks.front();
  if (task.command->resets)
    task.command->resets->signal->set = false;
  if (const auto &signal = task.signal) {
    signal->ticks =
        ticksSince(stream.running ? stream.startedAt : nanosecondsNow(), *stream.device);
    signal->signaller = nullptr;
    set(*signal);
  }
  for (const auto &object : task.uses)
    --object->pendingUses;
  stream.running = stream.polling = false;
  stream.tasks.pop_front();
}

/// Follows any change: retires the tasks that only order, and wakes whoever can go on.
void Scheduler::advance() {
  for (bool retired = true; std::exchange(retired, false);)
    for (const auto &stream : busy)
      for (; ready(*stream) && (lost || !stream->tasks.front().command->action); retired = true)
        retire(*stream);
  std::erase_if(busy, [](const auto &stream) { return stream->tasks.empty(); });
  ++changes;
  if (std::ranges::any_of(waiters, &Waiter::satisfied) || lost)
    progress.notify_all();
  callWorker();
}

Stream *Scheduler::oldestReady() const {
  Stream *oldest = nullptr;
  for (const auto &stream : busy)
    if (ready(*stream) && (!oldest || stream->tasks.front().number < oldest->tasks.front().number))
      oldest = stream.get();
  return oldest;
}

Stream *Scheduler::nextToRun() const {
  const auto holdsOthersBack = [](const auto &stream) {
    return stream->running && !stream->polling &&
           std::chrono::nanoseconds(nanosecondsNow() - stream->startedAt) < seededOvertakeAfter;
  };
  return seed && std::ranges::any_of(busy, holdsOthersBack) ? nullptr : oldestReady();
}

/// A stream whose first task can run now, and must before the signal is set. Running any other
/// task could trap a host thread in a kernel that waits for that thread.
Stream *Scheduler::nextNeededFor(const Signal &signal) const {
  Stream *stream = signal.signaller;
  for (std::size_t steps = 0; stream && !stream->running && steps < busy.size(); ++steps) {
    const Signal *blocker = firstUnset(stream->tasks.front());
    if (!blocker)
      return !seed || stream == nextToRun() ? stream : nullptr;
    stream = blocker->signaller;
  }
  return nullptr;
}

ze_result_t Scheduler::wait(std::shared_ptr<Signal> signal, std::uint64_t timeout,
                            const Object &subject) {
  if (lost)
    return ZE_RESULT_ERROR_DEVICE_LOST;
  if (signal->set || timeout == 0)
    return signal->set ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;

  const bool endless = timeout >= std::uint64_t(INT64_MAX);
  const std::uint64_t start = nanosecondsNow(), timesSet = signal->timesSet;
  const auto waiter = waiters.insert(
      waiters.end(), {std::move(signal), timesSet, subject, currentCall, threadId(), endless});
  while (!waiter->satisfied() && !lost) {
    if (Stream *stream = endless ? nextNeededFor(*waiter->signal) : nullptr) {
      run(*stream);
      continue;
    }
    const std::uint64_t waited = nanosecondsNow() - start;
    if (!endless && waited >= timeout)
      break;
    if (endless && std::chrono::nanoseconds(waited) >= deadlockCheckInterval && provablyStuck(0))
      reportDeadlock(*waiter);
    if (oldestReady())
      watcherDoze.notify_one();
    waitFor(progress, std::chrono::nanoseconds(std::min<std::uint64_t>(
                          deadlockCheckInterval.count(), timeout - waited)));
  }
  const bool satisfied = waiter->satisfied();
  waiters.erase(waiter);
  return lost ? ZE_RESULT_ERROR_DEVICE_LOST : satisfied ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

ze_result_t Scheduler::drain(const std::shared_ptr<Stream> &stream, std::uint64_t timeout,
                             const Object &subject) {
  if (lost || stream->tasks.empty())
    return lost ? ZE_RESULT_ERROR_DEVICE_LOST : ZE_RESULT_SUCCESS;
  std::shared_ptr<Signal> end = stream->tasks.back().signal;
  if (stream->tasks.back().command != marker() || !stream->tasks.back().uses.empty()) {
    end = std::make_shared<Signal>();
    enqueue(stream, {.command = marker(), .signal = end});
  }
  return wait(std::move(end), timeout, subject);
}

bool Scheduler::provablyStuck(std::size_t pollingKernels) {
  if (std::size_t(std::ranges::count(busy, true, &Stream::running)) != pollingKernels ||
      oldestReady() || std::ranges::any_of(waiters, &Waiter::satisfied))
    return false;
  std::vector<pid_t> waiting;
  for (const Waiter &waiter : waiters)
    if (waiter.endless)
      waiting.push_back(waiter.thread);
  return deadlockProof.hostIsStuck(waiting, changes);
}

void Scheduler::loseDevice() {
  lost = true;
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

void Scheduler::callWorker() {
  if (watched || !oldestReady() || (parkedWorkers == 0 && workers == maxWorkers))
    return;
  if (parkedWorkers > 0) {
    --parkedWorkers;
    ++wakeUps;
    workerPark.notify_one();
  } else {
    startThread("emu-queue", [this] { work(); });
    ++workers;
  }
  watched = true;
}

void Scheduler::work() {
  const std::lock_guard guard(driverLock);
  for (;; --wakeUps) {
    watch();
    ++parkedWorkers;
    while (wakeUps == 0)
      waitFor(workerPark, std::nullopt);
  }
}

/// Looks for ready tasks at intervals, so that a submission need not wake a thread. Returns when
/// there has been nothing to do for a while, or another worker has taken over.
void Scheduler::watch() {
  for (int idle = 0; idle < idleIntervalsBeforeParking;) {
    waitFor(watcherDoze, watchInterval);
    idle = oldestReady() ? 0 : idle + 1;
    watched = false;
    while (Stream *stream = nextToRun())
      run(*stream);
    if (std::exchange(watched, true))
      return;
  }
  watched = false;
}

} // namespace emu
