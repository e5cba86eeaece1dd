// What the scheduler does for events and memory that other processes share.
#include "core/lock.h"
#include "core/scheduler.h"
#include "core/threads.h"

#include <algorithm>
#include <utility>

namespace emu {
namespace {

constexpr std::chrono::milliseconds peerInterval(1);

void sleepUnlocked() {
  const Unlocked unlocked;
  std::this_thread::sleep_for(peerInterval);
}

} // namespace

void Scheduler::follow(const std::shared_ptr<Signal> &signal) {
  sharedSignals.push_back(signal);
  if (std::exchange(readsSharedSignals, true))
    return;
  startThread("emu-peers", [this] {
    const std::lock_guard guard(driverLock);
    for (; !sharedSignals.empty(); sleepUnlocked())
      readSharedSignals();
    readsSharedSignals = false;
  });
}

void Scheduler::readSharedSignals() {
  bool changed = false;
  std::erase_if(sharedSignals, [&](const std::weak_ptr<Signal> &weak) {
    const std::shared_ptr<Signal> signal = weak.lock();
    if (!signal)
      return true;
    if (signal->set != *signal->shared) {
      changed = true;
      signal->set = !signal->set;
      signal->timesSet += signal->set;
    }
    // Whichever process set it may have waited for anything that this one has signalled or seen.
    signal->clock.join(published);
    signal->clock.join(host);
    return false;
  });
  if (changed)
    advance();
}

void Scheduler::awaitRunningTasks() {
  while (std::ranges::any_of(active, [](const Task *task) {
    return task->state == Task::State::Running &&
           !std::holds_alternative<work::CallHost>(task->command->work);
  }))
    sleepUnlocked();
}

} // namespace emu
