// How a command gets into a list.
#pragma once

#include "core/command.h"

namespace emu {

/// The last three parameters of most zeCommandListAppend functions.
struct Ordering {
  ze_event_handle_t signal = nullptr;
  uint32_t waitCount = 0;
  ze_event_handle_t *waits = nullptr;
};

/// Records the command, or submits it if the list is immediate.
void append(ze_command_list_handle_t list, Command command, const Ordering &ordering);

} // namespace emu
