// Two commands that touch the same bytes, one of them to write, must be ordered. So must a command
// and the freeing of its memory.
#pragma once

#include "core/scheduler.h"

namespace emu {

std::unique_ptr<CommandObserver> watchCommandRaces(const Scheduler &scheduler);

} // namespace emu
