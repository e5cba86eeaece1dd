// The threads that run the tasks that no host thread waits for.
#include "core/lock.h"
#include "core/scheduler.h"
#include "core/threads.h"

#include <utility>

namespace emu {
namespace {

/// How long a ready task is left for the host to come and wait for it.
constexpr std::chrono::microseconds watchInterval(200);
constexpr int idleIntervalsBeforeParking = 25;
constexpr unsigned maxWorkers = 64;

} // namespace

void Scheduler::callWorker() {
  if (watched || !anyReady() || (parkedWorkers == 0 && workers == maxWorkers))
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
      waitUnlocked(workerPark, std::nullopt);
  }
}

/// Looks for ready tasks at intervals, so that a submission need not wake a thread. Returns when
/// there has been nothing to do for a while, or another worker has taken over.
void Scheduler::watch() {
  for (int idle = 0; idle < idleIntervalsBeforeParking;) {
    waitUnlocked(watcherDoze, watchInterval);
    idle = anyReady() ? 0 : idle + 1;
    watched = false;
    while (Task *task = schedule->choose(active))
      run(*task);
    if (std::exchange(watched, true))
      return;
  }
  watched = false;
}

} // namespace emu
