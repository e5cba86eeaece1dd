// The host must not dereference device USM.
#pragma once

namespace emu {

/// Turns the SIGSEGV of such an access into a finding. Other faults go where they went before.
void watchHostAccessToDeviceMemory();

} // namespace emu
