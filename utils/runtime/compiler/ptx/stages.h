// The stages of the PTX back end, in the order in which they run.
#pragma once

#include "compiler/emitter.h"

namespace emu {

/// SPIR's address spaces mean other things to NVPTX: its generic space is NVPTX's constant one. So
/// every pointer holds a generic address, and is made generic wherever it is used.
void useGenericAddresses(Kernel &kernel);
/// Replaces the body by the kernel named ptxEntry, and the primitives by the GPU's own.
void lowerForGpu(Kernel &kernel);
/// Brings in the math functions that the kernel calls.
void linkLibdevice(Kernel &kernel);
/// NVPTX has relaxed atomics and fences; the stronger orders are made of those.
void spellOutOrdering(Kernel &kernel);
/// NVPTX turns a large load that is only stored again into a copy at the store, whatever was
/// written in between. This hides such pairs from it.
void pinLargeLoads(Kernel &kernel);

} // namespace emu
