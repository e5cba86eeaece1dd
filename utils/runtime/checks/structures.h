// Each structure, for input or output, carries its own stype and a sound pNext chain.
#pragma once

#include "core/reporting.h"

namespace emu {

std::uint32_t typeOf(const void *structure);

/// Refuses the call unless the structure has the type and its chain is sound.
void checkStructure(const void *structure, ze_structure_type_t expected);

/// The structure behind a pointer parameter, checked.
template <typename T> T &checked(T *structure, ze_structure_type_t expected) {
  checkStructure(&required(structure), expected);
  return *structure;
}

/// Refuses the call if flags, or an enumeration, hold a value that the specification does not know.
void checkAtMost(const char *member, std::uint32_t value, std::uint32_t most);

/// The structure of the given type in the chain of a checked one, or null.
void *findInChain(const void *structure, std::uint32_t type);

} // namespace emu
