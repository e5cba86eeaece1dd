// Which device of which context may access a memory object.
#pragma once

#include "core/device.h"

namespace emu {

/// Why the device may not access the object so, as the words after "a read of device USM". Null if
/// it may. `context` is the id of the one that the access is made in.
const char *whyForbidden(const MemoryObject &object, AccessKind kind, std::uint64_t context,
                         const Device &device);

} // namespace emu
