// The entry points that the library gives out.
#pragma once

#include "api/dispatch.h"

namespace emu {

/// All entry points, behind the fault that --inject asks for.
const Dispatch &dispatch();

} // namespace emu
