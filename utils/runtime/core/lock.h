// One lock guards all of the driver's state. A Level Zero call holds it throughout, except while
// it waits, compiles or runs a command.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace emu {

inline constinit std::mutex driverLock;

/// Gives the lock up for a scope.
class Unlocked {
public:
  Unlocked() { driverLock.unlock(); }
  ~Unlocked() { driverLock.lock(); }
  Unlocked(const Unlocked &) = delete;
  Unlocked &operator=(const Unlocked &) = delete;
};

/// Gives the lock up until the condition is notified, or the time is over.
inline void waitUnlocked(std::condition_variable &condition,
                         std::optional<std::chrono::nanoseconds> limit) {
  std::unique_lock lock(driverLock, std::adopt_lock);
  if (limit)
    condition.wait_for(lock, *limit);
  else
    condition.wait(lock);
  lock.release();
}

} // namespace emu
