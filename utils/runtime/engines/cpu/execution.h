// Hands the work-groups of a launch to the threads that run them, and notices when none can go on.
#pragma once

#include "engines/cpu/group.h"

#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>

namespace emu {

class Execution {
public:
  using Clock = std::chrono::steady_clock;

  /// Which of a launch's groups to run, by their turns.
  struct Share {
    std::uint64_t first = 0, end = UINT64_MAX;
    /// Groups that are independent of one another are no longer begun after it.
    std::optional<Clock::time_point> deadline = std::nullopt;
    /// Under a seed: one group at a time, with a coarse schedule.
    bool isCoarse = false;
  };

  Execution(Grid &grid, const Share &share);

  /// Runs groups until none is left. Without a seed, any number of threads may call it at once.
  void work();
  /// Called once, after the last work() has returned.
  void retire();
  /// The first group that was not begun.
  std::uint64_t nextGroup() const { return std::min(next.load(), end); }
  std::string describe();

private:
  using Residents = std::vector<Group *>;

  Group &newGroup();
  std::uint64_t groupAt(std::uint64_t turn) const;
  void runOneByOne();
  void runInterleaved();
  bool admit(Residents &residents, Residents &spare);
  void rest();

  Grid &grid;
  const std::uint64_t groupCount, end;
  const std::optional<Clock::time_point> deadline;
  std::atomic<std::uint64_t> next;

  std::optional<Schedule> schedule;
  /// Under a seed the i-th group to begin is `(orderStep * i + orderStart) % groupCount`.
  std::uint64_t orderStep = 1, orderStart = 0;

  std::mutex mutex;
  std::condition_variable wake;
  std::list<Group> groups;
  unsigned working = 0, resting = 0;
  /// Counts the rounds in which some group was not idle.
  std::atomic<std::uint64_t> progress = 0;
};

} // namespace emu
