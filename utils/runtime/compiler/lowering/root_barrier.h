// The barrier of all work-groups of a cooperative launch.
#pragma once

#include "compiler/emitter.h"

namespace emu {

void emitRootBarrier(Emitter &emit);

} // namespace emu
