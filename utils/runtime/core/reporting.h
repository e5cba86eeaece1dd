// The driver's side of findings: refused calls and the exit status.
#pragma once

#include "core/finding.h"

#include <level_zero/ze_api.h>

#include <string>

namespace emu {

/// Thrown to end a Level Zero call with this result.
struct CallFailure {
  ze_result_t result;
};

/// The Level Zero function that this thread is in.
inline thread_local const char *currentCall = "";

/// Ends the call, without a finding, unless the condition holds.
inline void require(bool condition, ze_result_t otherwise) {
  if (!condition)
    throw CallFailure{otherwise};
}

/// What a pointer parameter that must not be null points to.
template <typename T> T &required(T *pointer) {
  require(pointer != nullptr, ZE_RESULT_ERROR_INVALID_NULL_POINTER);
  return *pointer;
}

/// Reports a finding about the current call, and ends the call.
[[noreturn]] void refuse(ze_result_t result, Finding finding);

/// The same for a call that the driver could carry out, and does if the finding is suppressed or
/// the checks of the API are off.
void forbid(ze_result_t result, Finding finding);

bool errorsWereReported();

/// Ends the process after a failure that the program cannot continue from.
[[noreturn]] void endProgram();

} // namespace emu
