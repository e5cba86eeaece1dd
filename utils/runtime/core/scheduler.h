// Runs the tasks of all streams. A host thread that waits runs the tasks that it waits for itself,
// which saves two thread switches a launch; workers run whatever nobody waits for.
#pragma once

#include "checks/deadlock.h"
#include "core/command.h"

#include <condition_variable>
#include <list>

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

  /// With a seed, tasks run one at a time, the oldest ready one first.
  explicit Scheduler(std::optional<std::uint64_t> seed) : seed(seed) {}

  /// `carriers` are the command's list and queue, which are in use until it has run.
  void submit(const std::shared_ptr<Stream> &stream, std::shared_ptr<const Command> command,
              std::initializer_list<std::shared_ptr<Object>> carriers);
  /// Sets the fence after all that the stream holds.
  void submit(const std::shared_ptr<Stream> &stream, const std::shared_ptr<Fence> &fence);

  void setFromHost(Signal &signal);

  /// Waits for `timeout` nanoseconds at most. `subject` names the wait in reports.
  ze_result_t wait(std::shared_ptr<Signal> signal, std::uint64_t timeout, const Object &subject);
  ze_result_t drain(const std::shared_ptr<Stream> &stream, std::uint64_t timeout,
                    const Object &subject);

  /// Drops all tasks that have not started. Every later submission and wait fails.
  void loseDevice();
  bool deviceLost() const { return lost; }

  std::uint64_t nextTaskNumber() const { return submitted; }
  std::uint64_t oldestPendingTask() const;
  const std::vector<std::shared_ptr<Stream>> &busyStreams() const { return busy; }
  const std::list<Waiter> &hostWaits() const { return waiters; }

private:
  class Observer;

  void enqueue(const std::shared_ptr<Stream> &stream, Task task);
  void run(Stream &stream);
  void retire(Stream &stream);
  void advance();

  Stream *oldestReady() const;
  Stream *nextToRun() const;
  Stream *nextNeededFor(const Signal &signal) const;
  bool provablyStuck(std::size_t pollingKernels);

  void callWorker();
  void work();
  void watch();

  const std::optional<std::uint64_t> seed;
  std::vector<std::shared_ptr<Stream>> busy;
  std::list<Waiter> waiters;
  std::condition_variable progress;
  std::uint64_t submitted = 0, launches = 0, changes = 0;
  bool lost = false;
  DeadlockProof deadlockProof;

  bool watched = false; ///< Whether a worker will soon look for ready tasks.
  unsigned workers = 0, parkedWorkers = 0, wakeUps = 0;
  std::condition_variable watcherDoze, workerPark;
};

} // namespace emu
