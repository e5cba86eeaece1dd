// What each work-item of a group knows to have happened, through atomics, fences and split
// barriers.
#pragma once

#include "kernel_checks/races/runtime/clock.h"
#include "kernel_checks/races/runtime/layout.h"

#include <map>
#include <unordered_map>

namespace emu::races {

/// What has been released to the whole device at an atomic's address.
struct ReleaseSequence {
  Clock clock;
  std::uint64_t serial = 0; ///< An atomic store begins a new sequence.
};
using ReleaseSequences = std::unordered_map<std::uint64_t, ReleaseSequence>;

/// A work-group's logical time, for each Space.
struct GroupTime {
  Clock::Times now = {}, lastBarrier = {};
};

/// The caller advances the time just before anything that may release.
class Knowledge {
public:
  Knowledge(const Layout &layout, ReleaseSequences &sequences, const GroupTime &time)
      : layout(layout), sequences(sequences), time(time), items(layout.itemsInGroup()) {}

  /// Forgets the last work-group.
  void reset();
  const Clock &of(std::uint64_t actor) const { return items[layout.localIndexOf(actor)].known; }

  void readAtomic(std::uint64_t actor, std::uint64_t address, Scope scope, std::uint32_t order);
  /// An update continues the release sequence, and a store ends it.
  void writeAtomic(std::uint64_t actor, std::uint64_t address, Scope scope, std::uint32_t order,
                   bool isUpdate);
  void fence(std::uint64_t actor, Scope scope, std::uint32_t order);
  void arrive(std::uint64_t actor, Scope participants, std::uint32_t barrier, std::uint32_t order);
  /// Lanes in lock-step all arrive before any waits, and may have met different numbers of times.
  void wait(std::uint64_t actor, Scope participants, std::uint32_t barrier, bool inLockStep);
  /// A barrier of the whole work-group, which may be a fence for the device as well.
  void passBarrier(std::uint64_t group, bool fencesDevice);

private:
  /// For the device, the work-group and the sub-group. An operation reaches its scope's and those
  /// after it.
  using ByScope = std::array<Clock, 3>;

  struct Item {
    Clock known;
    ByScope fenced; ///< What its atomic writes release, by an earlier fence.
    ByScope seen;   ///< What its atomic reads have found, for a later fence to acquire.
    std::array<bool, 3> phase = {}; ///< Of the barrier of each scope.
  };

  Item &itemOf(std::uint64_t actor) { return items[layout.localIndexOf(actor)]; }
  std::size_t endOfLevels(Scope scope) const;
  Clock release(std::uint64_t actor, std::uint32_t order);
  Clock &releasedAt(std::uint64_t address, ReleaseSequence &sequence, std::size_t level,
                    std::uint64_t actor);
  Clock &meeting(std::uint64_t actor, Scope participants, std::uint32_t barrier);

  const Layout &layout;
  ReleaseSequences &sequences;
  const GroupTime &time;
  std::vector<Item> items;
  /// By address, and by sub-group plus one, or zero for the work-group.
  std::map<std::pair<std::uint64_t, std::uint32_t>, ReleaseSequence> narrowSequences;
  std::unordered_map<std::uint64_t, Clock> meetings;
};

} // namespace emu::races
