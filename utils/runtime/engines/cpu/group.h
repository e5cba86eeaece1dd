// One work-group in flight: its memory, and the order in which its threads run.
#pragma once

#include "core/finding.h"
#include "engines/cpu/address.h"
#include "engines/cpu/debugged_threads.h"
#include "engines/cpu/grid.h"

#include <memory>
#include <random>

namespace emu {

/// The choices of a seeded launch.
struct Schedule {
  std::mt19937_64 random;
  /// In sixteenths, how likely a thread is to go on where it could yield.
  unsigned persistence = 0;
  /// Threads take their turns in a circle, from a random one on. That is far quicker.
  bool isCoarse = false;
};

class Group : public GroupContext {
public:
  enum class Status : std::uint8_t {
    Finished, ///< Or failed.
    Running,
    Idle, ///< Its threads polled memory and changed none of it.
  };

  explicit Group(Grid &grid);

  /// Begins the group with this linear id.
  void start(std::uint64_t id);
  /// Runs each thread that is not held at a barrier to its next pause.
  Status advance(Schedule *schedule = nullptr);
  /// Runs on for a short while. True if the group came back to a state that it had been in, having
  /// changed no memory: only a write from outside can then get it further.
  bool repeats();
  bool finished() const { return done; }

  /// Called once, when it will run no more work-groups.
  void retire();

  template <typename Monitor> Monitor &monitor(CheckId id) const {
    return static_cast<Monitor &>(*monitors[static_cast<std::size_t>(id)]);
  }

  /// The finding with its kernel, work-item and source line. `item` is a local index.
  Finding locate(Finding finding, std::uint32_t item, std::uint32_t site) const;
  /// Reports the launch's first finding, for the work-item with this local index.
  void fail(Finding finding, std::uint32_t item, std::uint32_t site);
  /// `absent` is a work-item that should have been at the barrier, and `fate` says why it is not.
  void failDiverged(std::uint32_t item, std::uint32_t site, std::uint32_t absent,
                    const std::string &fate);
  void failDeadlocked();
  /// Where its work-items are, as lines of text.
  std::string describe() const;

  std::array<std::uint64_t, 3> globalId(std::uint32_t item) const;
  std::uint64_t frameBytes() const;
  bool isPrivate(std::uint64_t address) const { return address - addressOf(frames) < frameBytes(); }
  bool isOnStack(std::uint64_t address) const {
    return code.stackBytes > 0 && isPrivate(address) &&
           (address - addressOf(frames)) % code.frameBytes >= code.stackOffset();
  }
  bool isLocal(std::uint64_t address) const {
    return address - addressOf(localMemory) < grid.arguments.localBytes;
  }

  Grid &grid;
  std::uint64_t linearId = 0;
  std::unique_ptr<DebuggedThreads> debugged; ///< Only if its kernel is debuggable, and pauses.

private:
  void tellMonitors(void (GroupMonitor::*event)());
  bool runInOrder();
  bool runInCircle(Schedule &schedule);
  bool runShuffled(Schedule &schedule);
  bool isAt(std::uint32_t thread, SiteKind kind) const;
  void settle();
  void releaseSubGroups();
  void resolveStandstill();
  std::string snapshot() const;
  std::string describePoint(std::uint32_t point) const;
  std::string describeItem(std::uint32_t item) const;

  const KernelCode &code;
  std::unique_ptr<std::byte[], decltype(&std::free)> memory;
  std::vector<std::uint32_t> pointStorage;
  std::array<std::unique_ptr<GroupMonitor>, checkCount> monitors;
  std::uint64_t objectsEpoch = memoryEpoch();
  std::vector<std::uint32_t> ready; ///< The threads that can run, unless `allReady`.
  bool allReady = true;
  bool done = true;
};

} // namespace emu
