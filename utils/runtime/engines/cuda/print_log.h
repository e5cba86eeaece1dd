// The host memory in which a kernel on the GPU leaves what it prints.
#pragma once

#include "engines/common/compiled_program.h"
#include "engines/cuda/gpu.h"

namespace emu {

/// The calling thread's own.
PrintLog &printLog(const Gpu &gpu);

/// Prints what the log holds, and empties it.
void flush(PrintLog &log, const CompiledProgram &program);

} // namespace emu
