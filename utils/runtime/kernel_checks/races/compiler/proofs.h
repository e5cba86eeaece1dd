// What the code alone shows about races, so that less has to be noted as it runs.
#pragma once

#include "compiler/marks.h"

#include <llvm/ADT/DenseSet.h>

namespace emu::races {

/// The sites of reads of local memory between two barriers between which nobody writes to it.
llvm::DenseSet<std::uint32_t> quietLocalReads(const Kernel &kernel, const Marks &marks);

/// The sites of the accesses to local memory that come before the first work-group barrier.
llvm::DenseSet<std::uint32_t> sitesBeforeAnyBarrier(const Kernel &kernel, const Marks &marks);

/// The offsets of the arguments through which the kernel writes to global memory. Nothing if it
/// also writes through other pointers.
std::optional<std::vector<std::uint64_t>> writtenArguments(const Kernel &kernel,
                                                           const Marks &marks);

/// The stores that write back to where a load in the same source line has just read, by the load.
llvm::DenseMap<const AccessMark *, const AccessMark *> findUpdates(const Kernel &kernel,
                                                                   const Marks &marks);

} // namespace emu::races
