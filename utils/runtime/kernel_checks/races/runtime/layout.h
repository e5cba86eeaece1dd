// How one launch numbers its actors, and what its sites are.
#pragma once

#include "kernel_checks/races/races.h"

#include <memory>
#include <utility>

namespace emu::races {

struct Range {
  std::uint64_t begin = 0, end = 0;

  std::uint64_t size() const { return end - begin; }
  bool holds(std::uint64_t address) const { return address - begin < size(); }
  bool overlaps(const Range &other) const { return begin < other.end && other.begin < end; }
};

/// The two kinds of memory that a fence can be for.
enum Space : std::uint8_t { Global, Local };
inline constexpr Space spaces[] = {Global, Local};
constexpr std::uint32_t fenceBit(Space space) {
  return space == Global ? semantics::globalMemory : semantics::localMemory;
}

/// One access, less its address. Time is a logical clock, which each work-group has for itself.
struct Stamp {
  std::uint64_t actor;
  std::uint32_t site, time;
};

struct Layout {
  /// Works out the rest from the fields that come first.
  void complete();

  std::string kernel;
  std::shared_ptr<const std::vector<Site>> sites;
  Extent groupSize, groupCount, globalOffset = {};
  std::uint32_t subGroupSize = 1;
  bool esimd = false, hasSyncs = true, needsClocks = false, hasNarrowScopes = true;
  DebuggerStop stopAt = nullptr;

  unsigned laneBits = 0, groupShift = 0, actorBits = 0, siteBits = 0;
  /// Time stands still here, and then counts as ordering the whole work-group.
  std::uint32_t endOfTime = 0;
  /// Whether a packed stamp takes 64 bits, and not 32.
  bool wideStamps = true;

  const Site &site(std::uint32_t index) const { return (*sites)[index]; }
  std::uint32_t itemsInGroup() const { return groupSize[0] * groupSize[1] * groupSize[2]; }
  std::uint64_t groupOf(std::uint64_t actor) const { return actor >> groupShift; }
  std::uint32_t localIndexOf(std::uint64_t actor) const {
    return (actor & ((std::uint64_t{1} << groupShift) - 1)) >> laneBits;
  }
  std::uint32_t subGroupOf(std::uint64_t actor) const {
    return localIndexOf(actor) >> std::countr_zero(subGroupSize);
  }

  /// The narrowest scope that includes both.
  Scope commonScope(std::uint64_t a, std::uint64_t b) const {
    return groupOf(a) != groupOf(b)         ? Scope::Device
           : subGroupOf(a) != subGroupOf(b) ? Scope::WorkGroup
           : (a ^ b) >> laneBits            ? Scope::SubGroup
                                            : Scope::WorkItem;
  }

  /// Never zero.
  std::uint64_t pack(const Stamp &stamp) const {
    return (std::uint64_t{stamp.time} << actorBits | stamp.actor) << siteBits | (stamp.site + 1);
  }
  Stamp unpack(std::uint64_t bits) const {
    const std::uint64_t rest = bits >> siteBits, time = rest >> actorBits;
    return {rest - (time << actorBits), static_cast<std::uint32_t>(bits - (rest << siteBits) - 1),
            static_cast<std::uint32_t>(time)};
  }

  FindingAccess describe(std::uint32_t site, std::uint64_t actor) const;
};

/// Whether two accesses to one byte have to be ordered. `common` is the scope of their actors.
inline bool conflict(const Site &a, const Site &b, Scope common) {
  if (!writes(a.access()) && !writes(b.access()))
    return false;
  return !isAtomic(a.access()) || !isAtomic(b.access()) || std::max(a.scope, b.scope) > common;
}

} // namespace emu::races
