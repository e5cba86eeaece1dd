// What a launch touched. The driver seldom asks, so the logs are left as they are until it does.
#include "kernel_checks/races/runtime/detector.h"

namespace emu::races {
namespace {

/// A range this long takes less room in a list than in a ByteSet.
constexpr std::uint64_t longRange = 4096;
constexpr std::size_t accessKinds = 4;

} // namespace

template <typename OfRun, typename OfStamp>
void Detector::visitAll(OfRun ofRun, OfStamp ofStamp) const {
  for (const std::vector<Log> *logs : {&inputLogs, &contestedLogs})
    for (const Log &log : *logs)
      std::ranges::for_each(log.runs, ofRun);
  std::ranges::for_each(keptInputs, ofRun);
  examiner.shadow.forEach(ofStamp);
  inputShadow.forEach(ofStamp);
}

std::span<const TouchedRange> Detector::ranges() {
  if (touched)
    return *touched;
  touched.emplace();
  std::array<ByteSet, accessKinds> sets;
  const auto add = [&](const Range &range, std::uint32_t site) {
    const AccessKind kind = layout.site(site).access();
    if (range.size() >= longRange)
      touched->push_back({range.begin, range.end, kind});
    else
      sets[static_cast<std::size_t>(kind)].insert(range);
  };
  visitAll([&](const Run &run) { run.forEachRange([&](Range range) { add(range, run.site); }); },
           [&](Range range, const Stamp &stamp) { add(range, stamp.site); });
  for (std::size_t kind = 0; kind < accessKinds; ++kind)
    sets[kind].forEachRange([&](Range range) {
      touched->push_back({range.begin, range.end, static_cast<AccessKind>(kind)});
    });
  return *touched;
}

FindingAccess Detector::accessAt(std::size_t range, std::uint64_t address) {
  const AccessKind kind = ranges()[range].kind;
  // The lowest site and actor, which no schedule changes.
  std::pair<std::uint32_t, std::uint64_t> best{~0U, 0};
  const auto offer = [&](const Range &bytes, std::uint32_t site, std::uint64_t actor) {
    if (bytes.holds(address) && layout.site(site).access() == kind)
      best = std::min(best, {site, actor});
  };
  const auto search = [&](const Run &run) {
    if (layout.site(run.site).access() != kind || !run.hull().holds(address))
      return;
    for (std::uint64_t row = 0; row < run.rows; ++row)
      if (run.hull(row, 1).holds(address))
        run.forEachInRow(row, [&](std::uint64_t at, std::uint64_t actor, const std::byte *) {
          offer({at, at + run.size}, run.site, actor);
        });
  };
  visitAll(search, [&](Range bytes, const Stamp &stamp) { offer(bytes, stamp.site, stamp.actor); });
  return layout.describe(best.first, best.second);
}

std::uint64_t Detector::bytes() const {
  std::uint64_t total = examiner.shadow.bytes() + inputShadow.bytes() +
                        keptInputs.size() * sizeof(Run) +
                        (touched ? touched->size() * sizeof(TouchedRange) : 0);
  for (const std::vector<Log> *logs : {&inputLogs, &contestedLogs})
    for (const Log &log : *logs)
      total += log.runs.capacity() * sizeof(Run) + log.offsets.bytes();
  return total;
}

} // namespace emu::races
