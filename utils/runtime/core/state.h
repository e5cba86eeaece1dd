// Says what the queues, events and host threads are doing.
#pragma once

#include "core/scheduler.h"

namespace emu {

/// Reports that the wait can never end, and ends the program. Needs the driver's lock.
[[noreturn]] void reportDeadlock(const Scheduler::Waiter &waiter);

/// From now on SIGQUIT prints the state, unless the program handles that signal itself.
void printStateOnSignal();

} // namespace emu
