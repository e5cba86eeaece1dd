// Takes down what the work-groups of one Group do, and keeps their time.
#pragma once

#include "kernel_checks/races/runtime/detector.h"

namespace emu::races {

/// What a Recorder has to know of its Group and of the kernel's code.
struct GroupShape {
  Range localMemory, privateMemory;
  std::uint32_t width = 1;
  std::uint32_t cursors = 0;
  bool hasSteps = false;
};

/// Actors are counted from the work-group's first, and `lanes` has a bit for each active one.
class Recorder {
public:
  Recorder(Detector &detector, const GroupShape &shape);
  Recorder(const Recorder &) = delete;

  // In recorder.cpp: the accesses. The first two return where the written values have to go.

  std::byte *trace(std::uint32_t cursor, std::uint32_t site, std::uint64_t actor,
                   std::uint32_t lanes, std::uint64_t address, std::int64_t laneStride);
  /// The addresses are in `state`.
  std::byte *traceScattered(std::uint32_t cursor, std::uint32_t site, std::uint64_t actor,
                            std::uint32_t lanes);
  /// Returns null for a read.
  std::byte *traceBlock(std::uint32_t site, std::uint64_t actor, std::uint64_t address,
                        std::uint64_t size);

  // In recorder_order.cpp: what orders them.

  void start(std::uint64_t group);
  void passBarrier();
  void finish();
  /// Returns the races in local memory.
  Races retire();

  /// Compiled code holds the lock from before an atomic instruction until after atomic().
  void lockAtomics();
  void unlockAtomics();
  void atomic(std::uint32_t site, std::uint64_t actor, std::uint64_t address, std::uint32_t order,
              bool reads, bool writes);
  void fence(std::uint64_t actor, Scope scope, std::uint32_t order);
  void arrive(std::uint64_t actor, Scope participants, std::uint32_t barrier, std::uint32_t order);
  void wait(std::uint64_t actor, Scope participants, std::uint32_t barrier);

  GroupState state{};

private:
  enum class Region : std::uint8_t { Global, Local, Private };

  /// The engine's side of a Cursor.
  struct OpenRun {
    Run run;
    Region region = Region::Global;
    bool isListed = false;
    /// What is left of its piece of an arena, for as long as that has this generation.
    std::byte *next = nullptr, *end = nullptr;
    const Arena *arena = nullptr;
    std::uint64_t generation = 0, pieceRecords = 16;
  };

  Region regionOf(std::uint64_t address) const;
  Range reachAround(std::uint64_t address, const Site &site) const;
  std::uint32_t stepOf(std::uint64_t actor) const;
  Run newRun(std::uint32_t site, std::uint64_t actor, std::uint64_t address, Region region) const;
  Log &logFor(Region region, const Site &site, const Range &hull);
  void open(std::uint32_t cursor, Arena &arena);
  void close(std::uint32_t cursor);
  void closeAll();
  void submit(const Run &run, Region region, const Range &hull);
  void submitByPhysicalAddress(const Run &run, const Range &hull);
  std::byte *traceLanesApart(std::uint32_t site, std::uint64_t actor, std::uint32_t lanes);
  void keepToBudget();

  std::unique_lock<std::recursive_mutex> lockFor(Scope participants);
  void absorbContested();
  void advanceTime(std::uint32_t spaceBits);
  void concludeLocal();

  Detector &detector;
  const Layout &layout;
  const GroupShape shape;
  std::vector<Cursor> cursors;
  std::vector<OpenRun> openRuns;
  std::vector<std::uint32_t> listed; ///< The cursors that may be open.
  std::vector<std::uint32_t> steps;

  Log inputs, contested, local;
  /// What the first two logs take up, and how much of that the detector has been told.
  Spending<std::uint64_t> spent, told;
  Examiner localExaminer;
  GroupTime time;
  std::optional<Knowledge> knowledge;
  std::unique_lock<std::recursive_mutex> atomicsLock{detector.mutex, std::defer_lock};
};

} // namespace emu::races
