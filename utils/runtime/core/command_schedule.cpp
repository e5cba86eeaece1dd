#include "core/command_schedule.h"

#include "core/debugger.h"

#include <algorithm>
#include <ctime>
#include <random>

namespace emu {
namespace {

template <typename Key> Task *firstReady(std::span<Task *const> active, Key Task::*key) {
  Task *first = nullptr;
  for (Task *task : active)
    if (!task->started() && (!first || task->*key < first->*key))
      first = task;
  return first;
}

/// In nanoseconds. The time that a program stands in a debugger must not change its schedule.
std::uint64_t scheduleTime() {
  return debugsKernels() ? std::uint64_t(std::clock()) * (1'000'000'000 / CLOCKS_PER_SEC)
                         : nanosecondsNow();
}

class EagerSchedule final : public CommandSchedule {
public:
  std::size_t overlap() const override { return 1; }
  Task *choose(std::span<Task *const> active) override { return firstReady(active, &Task::number); }
  bool permits(const Task &, std::span<Task *const>) override { return true; }
};

/// Which tasks are ready at some moment depends on timing. So tasks are held back in a batch until
/// the host looks at the device, and then run in a random order, batch after batch.
class SeededSchedule final : public CommandSchedule {
public:
  explicit SeededSchedule(std::uint64_t seed) : seed(seed), random(seed) {}

  std::size_t overlap() const override { return maxBatchSize; }

  void submitted(Task &task) override {
    task.rank = {openBatch, random()};
    constexpr std::uint64_t oddSpread = 0x9e3779b97f4a7c15;
    if (task.command->kernel())
      task.seed = seed + oddSpread * launches++;
    hostActedAt = scheduleTime();
    if (++openBatchSize == maxBatchSize)
      hostLooks();
  }

  void hostLooks() override {
    ++openBatch;
    openBatchSize = 0;
  }

  void hostIsBusy(bool busy) override {
    busyThreads += busy ? 1 : -1;
    hostActedAt = scheduleTime();
  }

  Task *choose(std::span<Task *const> active) override {
    const std::uint64_t now = scheduleTime();
    if (openBatchSize > 0 && busyThreads == 0 && now - hostActedAt > patience) {
      // A program that watches memory for a kernel's answer will do so again.
      patience = std::max(patience / 2, leastPatience);
      hostLooks();
    }
    Task *first = firstReady(active, &Task::rank);
    if (first)
      first->chosenAt = now;
    return first && first->rank.first < openBatch && std::ranges::none_of(active, holdsOthersBack)
               ? first
               : nullptr;
  }

  /// Otherwise the host would race with the rest of the batch.
  bool holdsHostBack(const Task &task) const override {
    return task.state == Task::State::Ready || holdsOthersBack(&task);
  }

  bool permits(const Task &task, std::span<Task *const> active) override {
    return choose(active) == &task;
  }

private:
  static bool holdsOthersBack(const Task *task) {
    return task->state == Task::State::Running && scheduleTime() - task->chosenAt < overtakeAfter;
  }

  static constexpr std::size_t maxBatchSize = 64;
  /// A kernel that has run for this many nanoseconds may be waiting for a later task.
  static constexpr std::uint64_t overtakeAfter = 2'000'000'000;
  static constexpr std::uint64_t leastPatience = 1'000'000;

  const std::uint64_t seed;
  std::mt19937_64 random;
  std::uint64_t launches = 0, openBatch = 0, openBatchSize = 0, hostActedAt = 0;
  std::uint64_t patience = 200'000'000; ///< For how many nanoseconds an idle host holds a batch.
  int busyThreads = 0;
};

} // namespace

std::unique_ptr<CommandSchedule> makeCommandSchedule(std::optional<std::uint64_t> seed) {
  if (seed)
    return std::make_unique<SeededSchedule>(*seed);
  return std::make_unique<EagerSchedule>();
}

} // namespace emu
