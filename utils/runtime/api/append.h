// How a command gets into a list.
#pragma once

#include "core/stream.h"

namespace emu {

/// The last three parameters of most zeCommandListAppend functions.
struct Ordering {
  ze_event_handle_t signal = nullptr;
  uint32_t waitCount = 0;
  ze_event_handle_t *waits = nullptr;
};

/// Records the command, or submits it if the list is immediate.
void append(ze_command_list_handle_t list, Command command, const Ordering &ordering);

/// An event that a command of its own signals covers the list's earlier commands, as on every card.
inline Command signalCommand() { return {.what = "signal", .afterEarlier = true}; }

/// Waits for the stream if it was created so.
void finishIfSynchronous(const std::shared_ptr<Stream> &stream, const Object &owner);

} // namespace emu
