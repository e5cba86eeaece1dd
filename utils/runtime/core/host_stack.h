// The host's call stacks: quick to record, and named only when a finding needs them.
#pragma once

#include "core/source_frame.h"

namespace emu {

/// Called once, before there are other threads. Runs without checks record no stacks.
void startRecordingHostStacks();

/// Null unless recording has started. Thread-safe.
HostStack recordHostStack();

/// Without the driver's own frames. Thread-safe.
SourceFrames symbolize(const HostStack &stack);

} // namespace emu
