// What the driver can add to any finding: the host's stacks, and the names of memory.
#pragma once

#include "core/finding.h"

namespace emu {

/// Remembers the host's stack, for findings about this object.
void noteAllocation(const MemoryObject &object);
void noteFree(const MemoryObject &object);
HostStack allocationOf(const MemoryObject &object);

/// Adds what is known of the running command or call, and of the finding's memory.
Finding withContext(Finding finding);

} // namespace emu
