#include "engines/cpu/execution.h"

#include "core/short_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace emu {
namespace {

/// How many groups one thread may keep in flight, as work-items and as memory. Programs that wait
/// across groups then get about as far as on a large GPU.
constexpr std::uint64_t maxResidentItems = 1 << 16;
constexpr std::uint64_t maxResidentBytes = 64 << 20;
/// Rounds without a change to memory before groups are examined for a standstill.
constexpr std::uint64_t idleRoundsAtFirst = 16;
/// Rounds without a finished group before more groups are let in, in case those are awaited.
constexpr std::uint64_t roundsBeforeAdmitting = 4096;
constexpr std::size_t describedGroups = 8;

} // namespace

Execution::Execution(Grid &grid, const Share &share)
    : grid(grid), groupCount(volume(grid.launch.groupCount)), end(std::min(share.end, groupCount)),
      deadline(share.deadline), next(share.first) {
  if (!grid.launch.seed)
    return;
  std::mt19937_64 &random = schedule.emplace(std::mt19937_64(*grid.launch.seed)).random;
  // From lock-step to one thread at a time: each extreme shows races that the other hides.
  schedule->persistence = std::array{0U, 8U, 14U, 16U}[random() % 4];
  schedule->isCoarse = share.isCoarse;
  orderStart = random() % groupCount;
  orderStep = random() % groupCount;
  while (std::gcd(orderStep, groupCount) != 1)
    ++orderStep;
}

Group &Execution::newGroup() {
  const std::lock_guard lock(mutex);
  return groups.emplace_back(grid);
}

void Execution::work() {
  {
    const std::lock_guard lock(mutex);
    ++working;
  }
  try {
    if ((schedule && !schedule->isCoarse) || grid.kernel.code.polls)
      runInterleaved();
    else
      runOneByOne();
  } catch (const std::bad_alloc &) {
    if (!grid.failed.exchange(true))
      report({FindingKind::Unsupported, "the host has too little memory for this work-group",
              grid.kernelName()});
  }
  const std::lock_guard lock(mutex);
  --working;
}

void Execution::retire() {
  for (Group &group : groups)
    group.retire();
}

std::uint64_t Execution::groupAt(std::uint64_t turn) const {
  return schedule ? (static_cast<__uint128_t>(orderStep) * turn + orderStart) % groupCount : turn;
}

void Execution::runOneByOne() {
  Group *group = nullptr;
  while (!deadline || Clock::now() < *deadline) {
    // Large shares first for locality, then small ones so that the threads end together.
    const std::uint64_t share = deadline ? 1 : 1 + (end - nextGroup()) / 64;
    const std::uint64_t first = next.fetch_add(share);
    if (first >= end)
      return;
    group = group ? group : &newGroup();
    for (std::uint64_t turn = first; turn < std::min(first + share, end); ++turn) {
      if (grid.failed.load(std::memory_order_relaxed))
        return;
      group->start(groupAt(turn));
      while (group->advance(schedule ? &*schedule : nullptr) != Group::Status::Finished) {
      }
    }
  }
}

bool Execution::admit(Residents &residents, Residents &spare) {
  const std::uint64_t turn = next++;
  if (turn >= end)
    return false;
  if (spare.empty())
    spare.push_back(&newGroup());
  residents.push_back(spare.back());
  spare.pop_back();
  residents.back()->start(groupAt(turn));
  return true;
}

void Execution::runInterleaved() {
  const std::uint64_t groupBytes =
      1 + grid.arguments.localBytes + std::uint64_t{grid.kernel.code.stackOffset()} * grid.threads;
  const std::size_t usual = schedule ? 1 + schedule->random() % 4 : 1;
  const std::size_t most = grid.launch.cooperative
                               ? groupCount
                               : std::max(usual, std::min(maxResidentItems / grid.groupSize,
                                                          maxResidentBytes / groupBytes));
  std::size_t wanted = usual;
  std::uint64_t rounds = 0, idleRounds = 0, idleLimit = idleRoundsAtFirst;
  Residents residents, spare;
  while (!grid.failed) {
    while (residents.size() < wanted && admit(residents, spare)) {
    }
    if (residents.empty())
      return;
    if (schedule)
      std::ranges::shuffle(residents, schedule->random);
    bool idle = true;
    for (Group *group : residents)
      idle &= group->advance(schedule ? &*schedule : nullptr) == Group::Status::Idle;
    idleRounds = idle ? idleRounds + 1 : 0;
    if (!idle && grid.kernel.code.polls)
      ++progress;

    bool stuck = false;
    if (idleRounds >= idleLimit) {
      stuck = std::ranges::all_of(residents, &Group::repeats);
      // A long search also changes no memory, and must not be slowed by these examinations.
      idleLimit = stuck ? 1 : 2 * idleLimit;
      idleRounds = 0;
      progress += !stuck;
    }
    std::ranges::copy_if(residents, std::back_inserter(spare), &Group::finished);
    if (std::erase_if(residents, std::mem_fn(&Group::finished)) > 0) {
      wanted = usual;
      rounds = 0;
      idleLimit = idleRoundsAtFirst;
    } else if (grid.kernel.code.polls && (stuck || ++rounds >= roundsBeforeAdmitting) &&
               residents.size() < most && nextGroup() < end) {
      wanted = std::min(2 * residents.size(), most);
      rounds = 0;
    } else if (stuck) {
      rest();
    }
  }
}

void Execution::rest() {
  std::unique_lock lock(mutex);
  // The lock keeps the other threads asleep, so nothing writes memory while the groups run again.
  if (++resting == working && grid.launch.observer) {
    Residents unfinished;
    for (Group &group : groups)
      if (!group.finished())
        unfinished.push_back(&group);
    // They are examined after the answer, in case the last writer ended just before it.
    const bool alone = grid.launch.observer->nothingElseCanRun(progress);
    if (unfinished.empty() || !std::ranges::all_of(unfinished, &Group::repeats))
      ++progress;
    else if (alone)
      unfinished.front()->failDeadlocked();
  }
  wake.wait_for(lock, std::chrono::milliseconds(1));
  --resting;
}

std::string Execution::describe() {
  std::string text = fmt::format("kernel {}: {} of {} work-groups begun\n",
                                 shortKernelName(grid.kernelName()), nextGroup(), groupCount);
  const std::lock_guard lock(mutex);
  std::size_t unfinished = 0;
  for (const Group &group : groups)
    if (!group.finished() && ++unfinished <= describedGroups)
      text += group.describe();
  if (unfinished > describedGroups)
    text += fmt::format("  and {} more work-groups\n", unfinished - describedGroups);
  return text;
}

} // namespace emu
