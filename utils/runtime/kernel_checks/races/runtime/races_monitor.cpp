// Connects the detector to the engine.
#include "engines/cpu/objects.h"
#include "kernel_checks/races/runtime/findings.h"
#include "kernel_checks/races/runtime/recorder.h"

namespace emu::races {
namespace {

const std::vector<std::uint64_t> &factsOf(const Grid &grid) {
  return grid.kernel.code.checkFacts[static_cast<std::size_t>(CheckId::Races)];
}

Layout layoutOf(const Grid &grid) {
  Layout layout{.kernel = grid.kernelName(),
                .sites = grid.kernel.sharedSites,
                .groupSize = grid.launch.groupSize,
                .groupCount = grid.launch.groupCount,
                .globalOffset = grid.launch.globalOffset,
                .subGroupSize = grid.kernel.code.subGroupSize,
                .esimd = grid.kernel.code.esimd,
                .hasSyncs = factsOf(grid)[HasSyncs] != 0,
                .needsClocks = factsOf(grid)[NeedsClocks] != 0,
                .hasNarrowScopes = factsOf(grid)[HasNarrowScopes] != 0};
  layout.stopAt = grid.kernel.lateStops;
  layout.complete();
  return layout;
}

std::optional<std::vector<Range>> writableMemory(const Grid &grid) {
  if (factsOf(grid)[WritesAnywhere])
    return std::nullopt;
  std::vector<Range> ranges;
  for (const std::uint64_t offset : std::span(factsOf(grid)).subspan(WrittenArguments)) {
    std::uint64_t pointer = 0;
    std::memcpy(&pointer, &grid.arguments.block[offset], sizeof pointer);
    if (offset == offsetof(LaunchHeader, variables)) {
      const Span &last = grid.program.variables().back().span;
      ranges.push_back({pointer, pointer + last.offset + last.size});
    } else if (const std::optional<MemoryObject> object = findMemoryObject(pointer);
               object && object->kind != MemoryKind::Virtual) {
      ranges.push_back({object->begin, object->begin + object->size});
    } else if (pointer != 0) {
      return std::nullopt;
    }
  }
  return ranges;
}

GroupShape shapeOf(const Group &group) {
  const std::uint64_t local = addressOf(group.localMemory), frames = addressOf(group.frames);
  return {.localMemory = {local, local + group.grid.arguments.localBytes},
          .privateMemory = {frames, frames + group.frameBytes()},
          .width = group.grid.kernel.code.width,
          .cursors = static_cast<std::uint32_t>(factsOf(group.grid)[Cursors]),
          .hasSteps = factsOf(group.grid)[HasSteps] != 0};
}

struct GroupWatch final : GroupMonitor {
  GroupWatch(Detector &detector, Group &group, std::vector<Finding> &findings)
      : recorder(detector, shapeOf(group)), layout(detector.layout), group(group),
        findings(findings) {}

  void *state() override { return &recorder.state; }
  void start() override { recorder.start(group.linearId); }
  void passBarrier() override { recorder.passBarrier(); }
  void finish() override { recorder.finish(); }
  void retire() override {
    for (const auto &[sites, race] : recorder.retire())
      findings.emplace_back(describe(race, layout, Local)).memory =
          nearestLocalObject(group, race.address).describe();
  }

  Recorder recorder;
  const Layout &layout;
  Group &group;
  std::vector<Finding> &findings;
};

class LaunchWatch final : public LaunchMonitor {
public:
  explicit LaunchWatch(const Grid &grid)
      : program(grid.program), observer(grid.launch.observer),
        detector(std::make_unique<Detector>(layoutOf(grid), writableMemory(grid))) {
    detector->reachesDevice = factsOf(grid)[ReachesDevice];
    if (const auto table = PageTable::current(); table && !detector->writable)
      detector->aliases = table->aliases();
  }

  std::unique_ptr<GroupMonitor> watch(Group &group) override {
    return std::make_unique<GroupWatch>(*detector, group, findings);
  }

  void finish() override {
    for (const auto &[sites, race] : detector->conclude()) {
      Finding &finding = findings.emplace_back(describe(race, detector->layout, Global));
      if (const std::optional<KernelObject> object = findGlobalObject(program, race.address))
        finding.memory = object->describe();
    }
    reportRaces(std::move(findings));
    if (observer)
      observer->touched(std::move(detector));
  }

private:
  const CompiledProgram &program;
  LaunchObserver *const observer;
  std::unique_ptr<Detector> detector;
  std::vector<Finding> findings;
};

Recorder &recorderOf(Group *group) { return group->monitor<GroupWatch>(CheckId::Races).recorder; }

/// The hook that passes its operands on to a method of the Recorder.
template <auto Method, typename... Operands> auto forward(Group *group, Operands... operands) {
  return (recorderOf(group).*Method)(operands...);
}

using u32 = std::uint32_t;
using u64 = std::uint64_t;

void traceCopy(Group *group, u32 site, u64 actor, u64 address, u64 size, u64 source) {
  if (std::byte *values = recorderOf(group).traceBlock(site, actor, address, size))
    std::memcpy(values, reachable(source), size);
}

void traceFill(Group *group, u32 site, u64 actor, u64 address, u64 size, u64 byte) {
  if (std::byte *values = recorderOf(group).traceBlock(site, actor, address, size))
    std::memset(values, static_cast<int>(byte), size);
}

void fence(Group *group, u64 actor, u32 scope, u32 order) {
  recorderOf(group).fence(actor, static_cast<Scope>(scope), order);
}

void arrive(Group *group, u64 actor, u32 participants, u32 barrier, u32 order) {
  recorderOf(group).arrive(actor, static_cast<Scope>(participants), barrier, order);
}

void wait(Group *group, u64 actor, u32 participants, u32 barrier, u32) {
  recorderOf(group).wait(actor, static_cast<Scope>(participants), barrier);
}

std::unique_ptr<LaunchMonitor> watchLaunch(const Grid &grid) {
  return std::make_unique<LaunchWatch>(grid);
}

} // namespace

extern const KernelCheck check = {
    CheckId::Races,
    &Checks::races,
    watchLaunch,
    {{"emu_trace", forward<&Recorder::trace, u32, u32, u64, u32, u64, std::int64_t>},
     {"emu_trace_scattered", forward<&Recorder::traceScattered, u32, u32, u64, u32>},
     {"emu_trace_copy", traceCopy},
     {"emu_trace_fill", traceFill},
     {"emu_lock_atomics", forward<&Recorder::lockAtomics>},
     {"emu_unlock_atomics", forward<&Recorder::unlockAtomics>},
     {"emu_atomic", forward<&Recorder::atomic, u32, u64, u64, u32, u32, u32>},
     {"emu_fence", fence},
     {"emu_arrive", arrive},
     {"emu_wait", wait}}};

} // namespace emu::races
