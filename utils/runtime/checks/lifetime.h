// Objects go before what they were created from, and not while the device needs them.
#pragma once

#include "core/command.h"

namespace emu {

/// Refuses the call if a pending command uses the object.
void checkNotInUse(const Object &object);

/// Refuses the call if objects that were created from this one are alive. The adapters lose
/// handles in correct programs, so theirs count as leaks until they are used again.
void checkNoChildren(const Object &object, const Objects &objects);

/// Refuses the call if the object has outlived what it was created from.
void checkOwnerAlive(const Object &object);

/// Refuses the call if an event or kernel that the list recorded has been destroyed since.
void checkRecordedHandles(const CommandList &list);

} // namespace emu
