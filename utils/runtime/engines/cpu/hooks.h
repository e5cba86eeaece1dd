// The functions that compiled kernels call. compiler/cpu/hook_calls.cpp emits the calls.
#pragma once

#include "engines/cpu/group.h"

#include <string_view>

namespace emu {

/// Null if there is no hook of that name.
void *findHook(std::string_view name);

} // namespace emu
