#include "kernel_checks/races/runtime/detector.h"

namespace emu::races {

Detector::Detector(Layout launch, std::optional<std::vector<Range>> writable, Budget budget)
    : layout(std::move(launch)), writable(std::move(writable)), budget(budget),
      examiner(layout, Global), inputShadow(layout, Global) {}

bool Detector::isContested(const Range &range) const {
  return !writable ||
         std::ranges::any_of(*writable, [&](const Range &other) { return other.overlaps(range); });
}

/// A log of one pass over all memory is a little larger than that memory.
std::uint64_t Detector::onePass() {
  if (programBytes == 0) {
    std::uint64_t total = 1;
    for (const MemoryObject &object : liveMemoryObjects())
      total += object.kind == MemoryKind::Virtual ? 0 : object.size;
    programBytes = total;
  }
  return programBytes + programBytes / 4;
}

bool Detector::hasTooManyInputs() {
  return spent.inputs > budget.inputs && spent.inputs + spent.contested > budget.inputs + onePass();
}

bool Detector::hasTooMuchContested() {
  return spent.loose > budget.contested ||
         (spent.contested > budget.contested && spent.contested > budget.contested + onePass());
}

void Detector::absorbInputs(const Log &log) {
  const std::lock_guard lock(mutex);
  for (const Run &run : log.runs) {
    if (!run.scattered) {
      std::uint64_t missing = 0;
      run.forEachRange([&](const Range &range) { missing += inputBytes.countMissing(range); });
      if (missing >= sizeof(Run)) {
        run.forEachRange([&](const Range &range) { inputBytes.insert(range); });
        keptInputs.push_back(run);
      }
      if (missing == 0 || missing >= sizeof(Run))
        continue;
    }
    run.forEachAccess([&](std::uint64_t address, std::uint64_t actor, const std::byte *) {
      if (inputBytes.insert({address, address + run.size}) > 0)
        inputShadow.add(run, address, actor, nullptr, nullptr);
    });
  }
}

void Detector::absorbContested(Log &log, const Knowledge *knowledge) {
  const std::lock_guard lock(mutex);
  examiner.absorb(log, knowledge);
}

void Detector::adopt(Log inputs, Log contested) {
  const std::lock_guard lock(mutex);
  if (!inputs.runs.empty())
    inputLogs.push_back(std::move(inputs));
  if (!contested.runs.empty())
    contestedLogs.push_back(std::move(contested));
}

Races Detector::conclude() {
  const bool logsAreWhole = examiner.shadow.empty();
  examiner.conclude(contestedLogs);
  if (logsAreWhole)
    examiner.shadow.clear();
  for (Log &log : contestedLogs) {
    log.values = {};
    for (Run &run : log.runs)
      if (!run.scattered)
        run.records = nullptr, run.hasValues = false;
  }
  sequences.clear();
  inputBytes = {};
  return std::move(examiner.shadow.races);
}

} // namespace emu::races
