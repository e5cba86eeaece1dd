// Objects go before what they were created from, and not while the device needs them.
#pragma once

#include "core/stream.h"

namespace emu {

/// Refuses the call if a pending command uses the object.
void checkNotInUse(const Object &object);

/// The adapters lose handles in correct programs. Whatever file holds them, they give themselves
/// away by asking for Intel's own functions, which this is told the names of.
void noteExtensionRequest(std::string_view function);

/// Refuses the call if a pool's events, a queue's fences or a module's kernels are alive. Beside an
/// adapter they count as leaks until they are used again.
void checkNoChildren(const Object &object, const Objects &objects);

/// Refuses the call if the object has outlived what it was created from.
void checkOwnerAlive(const Object &object);

/// Refuses the call if an event or kernel that the list recorded has been destroyed since.
void checkRecordedHandles(const CommandList &list);

} // namespace emu
