// Finds data races by happens-before, and gives the driver each launch's footprint.
//
// Compiled code notes its accesses as runs, in which address and work-item advance in equal steps.
// Most runs can be shown harmless as they are. Only the rest go into shadow memory, byte by byte.
// This file is what the compiled code and the engine share.
#pragma once

#include "compiler/protocol.h"

namespace emu::races {

/// An actor is a work-item of the launch, or one lane of an ESIMD thread. Its number holds the
/// work-group, then the local index, then in ESIMD this many bits: the lane plus one, or zero.
inline constexpr unsigned esimdLaneBits = 8;
inline constexpr unsigned maxWidth = 32;

/// The open run of one instruction. An access that continues it needs no call of the engine.
struct Cursor {
  /// What continues a strided run. For a scattered one: the start of its offsets, and of its
  /// actors.
  std::uint64_t address = 0, actor = 0;
  /// The thread's step, above its active lanes. No access matches zero.
  std::uint64_t state = 0;
  std::int64_t addressStep = 0, actorStep = 0;
  std::uint64_t reach = 0; ///< The limit of a scattered run's offsets.
  std::uint64_t count = 0, capacity = 0;
  std::byte *records = nullptr;
};

/// A record of a scattered run is this, then a 32-bit offset for each lane.
struct ScatterHeader {
  std::uint32_t actor, lanes;
};

constexpr std::uint64_t scatterBytes(unsigned width) { return sizeof(ScatterHeader) + 4 * width; }

/// Whether each record ends in the values that the lanes wrote, so that equal ones can be told.
inline bool keepsValues(const Site &site) { return site.kind == SiteKind::Write && !site.updates; }

/// In `fences`: the barrier's fence reaches beyond the work-group.
inline constexpr std::uint32_t wideFence = 1;

struct GroupState {
  Cursor *cursors;
  /// By thread: how many meetings of its sub-group, or ESIMD scatters, lie behind it.
  std::uint32_t *steps;
  std::uint64_t firstActor;
  std::uint32_t fences; ///< The memory semantics of the work-group barrier that is being reached.
  std::uint64_t addresses[maxWidth];
};

/// The places in KernelCode::checkFacts.
enum Fact : std::uint8_t {
  Cursors,
  /// Atomics, fences or split barriers may order its work-items, which takes vector clocks.
  NeedsClocks,
  HasNarrowScopes, ///< Some atomic or fence is not for the whole device.
  HasSyncs,
  HasSteps,
  /// DPC++ has all its work-items set up one copy of the kernel's object before the first barrier,
  /// and fences only local memory where SYCL promises more. Neither is the program's fault.
  Hierarchical,
  ReachesDevice,  ///< It has a release or an acquire at the scope of the device.
  WritesAnywhere, ///< If not, it writes global memory only through the arguments that follow.
  WrittenArguments,
};

} // namespace emu::races
