// Copies, fills and frees stay within live allocations.
#pragma once

#include "core/finding.h"

#include <level_zero/ze_api.h>

namespace emu {

/// Bytes that a command reads or writes.
struct Access {
  const char *what; ///< Such as "the source of a copy".
  const void *begin;
  std::uint64_t size;
};

/// Refuses the call if the access leaves its allocation, or that has been freed.
void checkAccess(const Access &access);

/// The same when the command runs, without the driver's lock. False after a finding.
bool recheckAccess(const Access &access);

/// Refuses the call unless the pointer is the start of a live allocation of the context.
void checkFree(ze_context_handle_t context, const void *pointer);

} // namespace emu
