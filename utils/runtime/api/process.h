// The driver's start in a process, and its last word at the exit.
#pragma once

namespace emu {

/// Makes the runtime and installs the checks, unless that has been done. Needs the driver's lock.
void startRuntime();

} // namespace emu
