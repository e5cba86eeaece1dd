// The functions that compiled kernels call. compiler/cpu/hook_calls.cpp emits the calls.
#pragma once

#include "engines/cpu/group.h"

#include <string_view>

namespace emu {

/// Null if there is no hook of that name.
void *findHook(std::string_view name);

/// An access fell outside its site's window. Moves the window and returns true if the access is
/// valid; otherwise reports it. `root` is the pointer that the address was derived from.
bool checkAccess(Group *group, std::uint32_t site, std::uint64_t address, std::uint64_t size,
                 std::uint64_t root, std::uint32_t item, std::uint32_t lane);

/// The text of a printf call. Each argument lies at its natural alignment, as an int, a long or a
/// double, and a vector as its elements.
std::string formatPrintf(std::string_view format, std::span<const std::byte> arguments);

} // namespace emu
