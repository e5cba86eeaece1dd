// The race detector of one launch: what its work-groups share.
#pragma once

#include "core/footprint.h"
#include "core/page_table.h"
#include "kernel_checks/races/runtime/byte_set.h"
#include "kernel_checks/races/runtime/examiner.h"

#include <atomic>
#include <mutex>

namespace emu::races {

/// How many bytes of logs a launch may pile up before they go into shadow memory, which is slow
/// but has a bound. One pass over the program's memory comes on top, except for contested runs that
/// are scattered or short.
struct Budget {
  std::uint64_t inputs = 192 << 20, contested = 64 << 20;
  std::uint64_t local = 16 << 20; ///< For each work-group.
};

/// What logs take up, by the budget that it counts against.
template <typename Number> struct Spending {
  Number inputs = 0, contested = 0, loose = 0;
};

/// It goes on as the launch's footprint. Memory that the launch cannot write is an input, whose
/// reads matter for the footprint alone. All other global memory is contested.
class Detector final : public Footprint {
public:
  /// `writable` holds all the global memory that the launch can write, if that is known.
  Detector(Layout layout, std::optional<std::vector<Range>> writable, Budget budget = {});

  bool isContested(const Range &range) const;

  // These are thread-safe.

  /// Each puts what it needs of the log into shadow memory.
  void absorbInputs(const Log &log);
  void absorbContested(Log &log, const Knowledge *knowledge);
  bool hasTooManyInputs();
  bool hasTooMuchContested();
  /// Takes over the last logs of one Recorder.
  void adopt(Log inputs, Log contested);

  /// Returns the races in global memory, once every Recorder has retired.
  Races conclude();

  std::span<const TouchedRange> ranges() override;
  FindingAccess accessAt(std::size_t range, std::uint64_t address) override;
  bool synchronizes() const override { return reachesDevice; }
  std::uint64_t bytes() const override;

  const Layout layout;
  const std::optional<std::vector<Range>> writable;
  const Budget budget;
  Spending<std::atomic<std::uint64_t>> spent;
  bool reachesDevice = false;
  /// If set, accesses through these mappings are taken down by their physical addresses.
  std::shared_ptr<const PageTable> aliases;
  /// Guards the two that follow. Under clocks, an atomic and its effect on them are one step.
  std::recursive_mutex mutex;
  ReleaseSequences sequences;
  Examiner examiner;

private:
  std::uint64_t onePass();
  template <typename OfRun, typename OfStamp> void visitAll(OfRun ofRun, OfStamp ofStamp) const;

  std::vector<Log> inputLogs, contestedLogs;
  std::atomic<std::uint64_t> programBytes = 0;

  /// One read of each byte of the inputs that were absorbed is kept, as a run or in the shadow.
  ByteSet inputBytes;
  std::vector<Run> keptInputs;
  Shadow inputShadow;

  std::optional<std::vector<TouchedRange>> touched;
};

} // namespace emu::races
