// Runs the tasks of all streams, and keeps the clocks that say which are ordered. A host thread
// that waits runs the tasks that it waits for itself, which saves two thread switches a launch;
// workers run whatever nobody waits for.
#pragma once

#include "core/command_observer.h"
#include "core/command_schedule.h"
#include "core/host_threads.h"

#include <condition_variable>
#include <functional>

namespace emu {

/// Every function needs the driver's lock.
class Scheduler {
public:
  static constexpr std::uint64_t forever = UINT64_MAX;

  struct Waiter {
    bool satisfied() const { return signal->set || signal->timesSet != timesSetBefore; }

    std::shared_ptr<Signal> signal;
    std::uint64_t timesSetBefore;
    const Object &subject;
    const char *call;
    pid_t thread;
    bool endless;
  };

  Scheduler(Engine &engine, std::unique_ptr<CommandSchedule> schedule)
      : schedule(std::move(schedule)), engine(engine) {}

  /// `carriers` are the command's list and queue, which are in use until it has run.
  void submit(const std::shared_ptr<Stream> &stream, std::shared_ptr<const Command> command,
              std::initializer_list<std::shared_ptr<Object>> carriers);
  /// Sets the fence after all that the stream holds.
  void submit(const std::shared_ptr<Stream> &stream, const std::shared_ptr<Fence> &fence);

  void setFromHost(Signal &signal);
  static void reset(Signal &signal);

  /// Follows what other processes do to the signal, for as long as it lives.
  void follow(const std::shared_ptr<Signal> &signal);
  /// From now on another process may end any wait, so none is a deadlock.
  void expectOtherProcesses() { hasPeers = true; }
  /// Returns once no kernel, copy or fill is running, but for kernels that poll.
  void awaitRunningTasks();

  /// Waits for `timeout` nanoseconds at most. `subject` names the wait in reports.
  ze_result_t wait(std::shared_ptr<Signal> signal, std::uint64_t timeout, const Object &subject);
  ze_result_t drain(const std::shared_ptr<Stream> &stream, std::uint64_t timeout,
                    const Object &subject);
  /// Waits for all that has been submitted to the devices that are `chosen`.
  ze_result_t drainDevices(const std::function<bool(const Device &)> &chosen,
                           const Object &subject);

  /// Drops all tasks that have not started. Every later submission and wait fails.
  void loseDevice();
  bool deviceLost() const { return lost; }

  std::uint64_t nextTaskNumber() const { return submitted; }
  std::uint64_t oldestPendingTask() const;
  const std::vector<std::shared_ptr<Stream>> &busyStreams() const { return busy; }
  const std::list<Waiter> &hostWaits() const { return waiters; }
  /// The driver cannot see host threads order one another, so all of them share one clock.
  const CommandClock &hostClock() const { return host; }

  const std::unique_ptr<CommandSchedule> schedule;
  std::vector<std::unique_ptr<CommandObserver>> observers;
  /// Reports that the wait can never end, and ends the program.
  void (*onDeadlock)(const Waiter &) = nullptr;

private:
  class RunningLaunch;

  // scheduler.cpp
  static const std::shared_ptr<const Command> &marker();
  void set(Signal &signal, const CommandClock &clock);
  void enqueue(const std::shared_ptr<Stream> &stream, Task task);
  Task *nextToAdmit(Stream &stream) const;
  void admit(Task &task);
  void run(Task &task);
  void retire(Task &task);
  void advance();
  bool anyReady() const;

  // scheduler_waits.cpp
  void tellHost(const CommandClock &clock);
  Task *nextNeededFor(const Signal &signal) const;
  bool polls(Task &task, std::uint64_t progress);
  bool provablyStuck();

  // scheduler_peers.cpp
  void readSharedSignals();

  // scheduler_workers.cpp
  void callWorker();
  void work();
  void watch();

  Engine &engine;
  std::vector<std::shared_ptr<Stream>> busy;
  std::vector<Task *> active; ///< Those that are ready or started.
  std::uint64_t submitted = 0, finished = 0, changes = 0;
  bool lost = false;

  CommandClock host;
  std::map<const Device *, CommandClock> finishedOn;
  std::list<Waiter> waiters;
  std::condition_variable progress;
  HostThreads hostThreads;

  bool hasPeers = false, readsSharedSignals = false;
  std::vector<std::weak_ptr<Signal>> sharedSignals;
  /// All that was ordered before this process set a shared signal.
  CommandClock published;

  bool watched = false; ///< Whether a worker will soon look for ready tasks.
  unsigned workers = 0, parkedWorkers = 0, wakeUps = 0;
  std::condition_variable watcherDoze, workerPark;
};

} // namespace emu
