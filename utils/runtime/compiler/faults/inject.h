// Plants the fault of catalog.h that the kernel's variant names. With none, nothing here acts.
#pragma once

#include "compiler/kernel.h"

namespace emu {

namespace esimd {
struct Lanes;
}

enum class LaneOperation : std::uint8_t { Gather, Scatter, Atomic, LscAtomic };

/// The faults of masks, which are gone once an ESIMD intrinsic is lowered.
void tamperMask(esimd::Lanes &lanes, LaneOperation operation);

/// The faults of built-in functions and of arithmetic. They rewrite the kernel before it is
/// lowered.
void injectSourceFault(Kernel &kernel);

/// All other faults. They rewrite the lowered kernel.
void injectFault(Kernel &kernel);

} // namespace emu
