#include "checks/command_races.h"

#include "checks/touched_bytes.h"
#include "core/host_stack.h"
#include "core/reporting.h"

#include <fmt/format.h>

#include <deque>

namespace emu {
namespace {

/// Naming an access can be slow, and a pair of commands has few pairs of places.
constexpr int maxClashesExamined = 1024;
/// Of the footprints that are kept. The latest is kept whatever its size.
constexpr std::uint64_t maxHistoryBytes = 256 << 20;

bool conflict(AccessKind a, AccessKind b) {
  return (writes(a) || writes(b)) && !(isAtomic(a) && isAtomic(b));
}

bool handOver(AccessKind a, AccessKind b) {
  return (writes(a) || writes(b)) && isAtomic(a) && isAtomic(b);
}

struct FinishedCommand {
  FindingAccess accessAt(std::size_t range, std::uint64_t address) const {
    FindingAccess access = bytes.accessAt(range, address);
    access.command = stream.empty() ? what : fmt::format("{} in {}", what, stream);
    access.submitted = submitted;
    if (kernel)
      access.kernel = kernel->info().name;
    return access;
  }

  const char *what;
  std::string stream;
  std::shared_ptr<Kernel> kernel;
  TouchedBytes bytes;
  HostStack submitted;
  std::uint64_t tick = 0;
  std::uint64_t cost = bytes.bytes();
  /// Once the host has waited for it, the number of the first task submitted after that.
  std::optional<std::uint64_t> orderedFrom = {};
};

/// Two kernels may order themselves through an atomic, which their footprints do not show.
bool mayHaveOrderedThemselves(FinishedCommand &a, FinishedCommand &b) {
  bool shareAtomic = false;
  if (a.bytes.synchronizes() && b.bytes.synchronizes())
    a.bytes.forEachClash(b.bytes, handOver, [&](const auto &) { return !(shareAtomic = true); });
  return shareAtomic;
}

void reportClashes(FinishedCommand &earlier, FinishedCommand &later, std::string_view message) {
  int examined = 0;
  earlier.bytes.forEachClash(later.bytes, conflict, [&](const TouchedBytes::Clash &clash) {
    const std::optional<MemoryObject> object = findMemoryObject(clash.theirAddress);
    reportOnce({.kind = FindingKind::DataRace,
                .message = std::string(message),
                .address = clash.theirAddress,
                .memory = object ? std::optional(describe(*object)) : std::nullopt,
                .accesses = {earlier.accessAt(clash.mine, clash.myAddress),
                             later.accessAt(clash.theirs, clash.theirAddress)}});
    return ++examined < maxClashesExamined;
  });
}

class CommandRaces final : public CommandObserver {
public:
  explicit CommandRaces(const Scheduler &scheduler) : scheduler(scheduler) {}

  void finished(const Task &task, std::uint64_t tick,
                const std::shared_ptr<Footprint> &touched) override {
    const Command &command = *task.command;
    FinishedCommand latest = {command.what,      task.stream->name,
                              command.kernel(),  {command.ranges, touched},
                              command.submitted, tick};
    while (!history.empty() && tick - history.front().tick >= CommandClock::window)
      forgetOldest();
    if (!history.empty() && !task.clock.includesAll(history.front().tick, tick))
      for (FinishedCommand &earlier : history)
        if (!task.clock.includes(earlier.tick) && !mayHaveOrderedThemselves(earlier, latest))
          reportClashes(
              earlier, latest,
              "two commands touch the same bytes, and no event, barrier, in-order list or "
              "host wait orders them");
    historyBytes += latest.cost;
    history.push_back(std::move(latest));
    while (historyBytes > maxHistoryBytes && history.size() > 1)
      forgetOldest();
  }

  /// Forgets the commands that all pending and future ones are ordered after.
  void hostWaited() override {
    for (const std::uint64_t oldest = scheduler.oldestPendingTask(); !history.empty();
         forgetOldest()) {
      FinishedCommand &first = history.front();
      if (!first.orderedFrom && scheduler.hostClock().includes(first.tick))
        first.orderedFrom = scheduler.nextTaskNumber();
      if (!first.orderedFrom || *first.orderedFrom > oldest)
        return;
    }
  }

  void freeing(const MemoryObject &object) override {
    if (history.empty())
      return;
    // A command may have reached the same bytes through a mapping that stays.
    if (const auto table = PageTable::current();
        table && table->aliases() && table->aliases()->mapsAnyOf(object.begin, object.end()))
      return;
    const MemoryRange all = {"the memory that is freed", AccessKind::Write, object.begin,
                             object.size};
    FinishedCommand free = {currentCall, "", nullptr, {{all}, nullptr}, recordHostStack()};
    for (FinishedCommand &earlier : history)
      if (!scheduler.hostClock().includes(earlier.tick))
        reportClashes(earlier, free,
                      "memory is freed, and the host has not waited for a command that touches it");
  }

private:
  void forgetOldest() {
    historyBytes -= history.front().cost;
    history.pop_front();
  }

  const Scheduler &scheduler;
  std::deque<FinishedCommand> history;
  std::uint64_t historyBytes = 0;
};

} // namespace

std::unique_ptr<CommandObserver> watchCommandRaces(const Scheduler &scheduler) {
  return std::make_unique<CommandRaces>(scheduler);
}

} // namespace emu
