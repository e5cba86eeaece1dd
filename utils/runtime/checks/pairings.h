// Objects are used only with the context, the device and the kind of list that they were made for.
#pragma once

#include "core/stream.h"

namespace emu {

// Each refuses the call.

/// The finding for a broken "must" of the specification.
void requireValid(bool holds, const char *otherwise,
                  ze_result_t result = ZE_RESULT_ERROR_INVALID_ARGUMENT);

void checkSameContext(const Object &used, const Object &user);
void checkContextHasDevice(const Context &context, const Device &device);

/// The command's events and kernel suit the list.
void checkCommandSuits(const Command &command, const CommandList &list);

/// A regular list suits the queue or immediate list that is to run it.
void checkListSuits(const CommandList &list, const Object &runner, const Stream &stream);

void checkHasTimestamps(const Event &event);

} // namespace emu
