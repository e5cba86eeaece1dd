// Proves that no thread of the program can act again, from what Linux says about each.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <sys/types.h>

namespace emu {

class HostThreads {
public:
  /// Whether enough time has passed since areStuck() was last asked.
  bool readingIsDue() const;

  /// True if each of the program's threads is among `waitingInDriver`, or sleeps on a lock with no
  /// timeout, and none has stirred since an earlier call with the same count of `changes`.
  bool areStuck(std::span<const pid_t> waitingInDriver, std::uint64_t changes);

private:
  using Clock = std::chrono::steady_clock;
  /// How often each sleeping thread has been scheduled.
  using Sleepers = std::map<pid_t, std::string>;

  static std::optional<Sleepers> findSleepers(std::span<const pid_t> waitingInDriver);

  Clock::time_point lookedAt;
  std::optional<Sleepers> sleepers;
  std::uint64_t changesThen = 0;
};

} // namespace emu
