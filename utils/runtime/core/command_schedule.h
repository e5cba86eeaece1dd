// Which of the commands that may run does run.
#pragma once

#include "core/stream.h"

#include <span>

namespace emu {

/// Called under the driver's lock, and only for commands that do more than order others.
class CommandSchedule {
public:
  virtual ~CommandSchedule() = default;

  /// How many tasks of one stream may be ready or running at once, besides those that poll.
  virtual std::size_t overlap() const = 0;

  virtual void submitted(Task &) {}

  /// The host waits for something, or asks after it.
  virtual void hostLooks() {}

  /// The host has begun, or ended, a long call that submits nothing.
  virtual void hostIsBusy(bool) {}

  /// The one to start now, if any. `active` are all that are ready or started.
  virtual Task *choose(std::span<Task *const> active) = 0;

  /// Whether a wait that began after the task was submitted lasts until the task has ended.
  virtual bool holdsHostBack(const Task &) const { return false; }

  /// Whether a host thread that waits for a ready task may start it now.
  virtual bool permits(const Task &task, std::span<Task *const> active) = 0;
};

/// Without a seed, tasks start as soon as they can, the oldest first. With one, they run one at a
/// time, in an order that the seed and the program's calls decide.
std::unique_ptr<CommandSchedule> makeCommandSchedule(std::optional<std::uint64_t> seed);

} // namespace emu
