// What the life of a list has to do for the commands in it that can be updated.
#pragma once

#include "core/stream.h"

namespace emu {

/// Gives the id that was asked for last, if it is still unused, to the list's newest command.
void bindCommandId(CommandList &list);

/// Checks the launches that have been updated, and records them anew.
void applyUpdates(CommandList &list);

} // namespace emu
