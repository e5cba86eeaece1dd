// How a check watches commands run.
#pragma once

#include "core/stream.h"

namespace emu {

/// Called under the driver's lock, and only for commands that do more than order others.
class CommandObserver {
public:
  virtual ~CommandObserver() = default;

  /// False, after a finding, if the task must not run. That ends the program.
  virtual bool starting(const Task &) { return true; }

  /// `tick` is the number that clocks know it by. `touched` is what a kernel accessed, if known.
  virtual void finished(const Task &, [[maybe_unused]] std::uint64_t tick,
                        [[maybe_unused]] const std::shared_ptr<Footprint> &touched) {}

  /// The host has waited, and so knows more.
  virtual void hostWaited() {}

  virtual void freeing(const MemoryObject &) {}
};

} // namespace emu
