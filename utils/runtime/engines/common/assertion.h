// What a failed assert in a kernel does to the program.
#pragma once

#include "compiler/abi.h"
#include "engines/common/compiled_program.h"

namespace emu {

/// Worded and ended as sycl_ext_oneapi_assert prescribes.
[[noreturn]] void abortOn(const FailedAssertion &assertion, const CompiledProgram &program);

} // namespace emu
