// Every handle and allocation must be gone when the program ends.
#pragma once

#include "core/object.h"

namespace emu {

/// One warning for all that is left, or an error under --leaks-are-errors.
void reportLeaks(const Objects &objects);

} // namespace emu
