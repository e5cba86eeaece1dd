#include "kernel_checks/races/runtime/recorder.h"

namespace emu::races {
namespace {

constexpr std::uint64_t maxPieceBytes = 64 << 10;
/// Half the range of a scattered run's offsets. Accesses further apart are not taken for one run.
constexpr std::uint64_t farApart = (std::uint64_t{1} << 31) - 1;
/// A strided run that covers less is loose: it takes more room than its shadow would.
constexpr std::uint64_t longRunBytes = 256;
/// The detector's totals are shared between threads, so they are updated in steps of this size.
constexpr std::uint64_t spendingStep = 64 << 10;

} // namespace

Recorder::Recorder(Detector &detector, const GroupShape &shape)
    : detector(detector), layout(detector.layout), shape(shape), cursors(shape.cursors),
      openRuns(shape.cursors),
      steps(shape.hasSteps ? (layout.itemsInGroup() + shape.width - 1) / shape.width : 0),
      localExaminer(layout, Local) {
  state.cursors = cursors.data();
  state.steps = steps.data();
  if (layout.needsClocks)
    knowledge.emplace(layout, detector.sequences, time);
}

Recorder::Region Recorder::regionOf(std::uint64_t address) const {
  return shape.localMemory.holds(address)     ? Region::Local
         : shape.privateMemory.holds(address) ? Region::Private
                                              : Region::Global;
}

/// The addresses around this one whose accesses by the site go into the same log.
Range Recorder::reachAround(std::uint64_t address, const Site &site) const {
  Range reach{address - std::min(address, farApart), address + std::min(~address, farApart)};
  const auto respect = [&](const Range &border) {
    for (const std::uint64_t edge : {border.begin, border.end})
      if (edge <= address)
        reach.begin = std::max(reach.begin, edge);
      else
        reach.end = std::min(reach.end, edge);
  };
  respect(shape.localMemory);
  respect(shape.privateMemory);
  if (detector.writable && site.kind == SiteKind::Read)
    std::ranges::for_each(*detector.writable, respect);
  return reach;
}

std::uint32_t Recorder::stepOf(std::uint64_t actor) const {
  return steps.empty() ? 0 : steps[layout.localIndexOf(actor) >> std::countr_zero(shape.width)];
}

Run Recorder::newRun(std::uint32_t site, std::uint64_t actor, std::uint64_t address,
                     Region region) const {
  const Space space = region == Region::Local ? Local : Global;
  const std::uint64_t now = std::uint64_t{time.now[space]} + stepOf(actor);
  return {.address = address,
          .actor = state.firstActor + actor,
          .size = layout.site(site).bytes,
          .site = site,
          .time = static_cast<std::uint32_t>(std::min<std::uint64_t>(now, layout.endOfTime)),
          .lastBarrier = time.lastBarrier[space],
          .hasValues = keepsValues(layout.site(site))};
}

Log &Recorder::logFor(Region region, const Site &site, const Range &hull) {
  if (region != Region::Global)
    return local;
  return site.kind != SiteKind::Read || detector.isContested(hull) ? contested : inputs;
}

/// Starts the run that openRuns has for the cursor, with one row.
void Recorder::open(std::uint32_t index, Arena &arena) {
  OpenRun &open = openRuns[index];
  Cursor &cursor = cursors[index];
  if (!std::exchange(open.isListed, true))
    listed.push_back(index);
  cursor.count = 1;
  const std::uint64_t bytes = open.run.recordBytes();
  if (bytes == 0) {
    cursor.capacity = ~std::uint64_t{0};
    return;
  }
  const bool hasPiece = open.arena == &arena && open.generation == arena.generation();
  if (!hasPiece || open.next == open.end) {
    // A generic pointer may go back and forth between the logs.
    if (open.arena && open.arena != &arena)
      open.pieceRecords = 1;
    const std::uint64_t wanted = open.pieceRecords * (hasPiece ? 4 : 1);
    open.pieceRecords = wanted * bytes <= maxPieceBytes ? wanted : 1 + (maxPieceBytes - 1) / bytes;
    open.next = arena.allocate(open.pieceRecords * bytes);
    open.end = open.next + open.pieceRecords * bytes;
    open.arena = &arena;
    open.generation = arena.generation();
  }
  open.run.records = cursor.records = open.next;
  cursor.capacity = (open.end - open.next) / bytes;
}

void Recorder::close(std::uint32_t index) {
  Cursor &cursor = cursors[index];
  OpenRun &open = openRuns[index];
  if (std::exchange(cursor.state, 0) == 0 || open.region == Region::Private)
    return;
  Run &run = open.run;
  run.rows = cursor.count;
  run.addressStep = cursor.addressStep;
  run.actorStep = cursor.actorStep;
  open.next += run.rows * run.recordBytes();
  if (open.region == Region::Local)
    local.runs.push_back(run);
  else
    submit(run, open.region,
           run.scattered ? Range{run.address, run.address + cursor.reach} : run.hull());
}

void Recorder::closeAll() {
  for (const std::uint32_t index : listed) {
    close(index);
    openRuns[index].isListed = false;
  }
  listed.clear();
}

void Recorder::submit(const Run &run, Region region, const Range &hull) {
  if (region == Region::Private)
    return;
  if (detector.aliases && detector.aliases->mapsAnyOf(hull.begin, hull.end)) {
    if (const Range exact = run.hull(); detector.aliases->mapsAnyOf(exact.begin, exact.end))
      return submitByPhysicalAddress(run, exact);
  }
  Log &log = logFor(region, layout.site(run.site), hull);
  log.runs.push_back(run);
  const std::uint64_t bytes = sizeof(Run) + run.rows * run.recordBytes();
  if (&log == &inputs) {
    spent.inputs += bytes;
  } else if (&log == &contested) {
    spent.contested += bytes;
    if (run.scattered || run.rows * run.width * run.size < longRunBytes)
      spent.loose += bytes;
  }
}

void Recorder::submitByPhysicalAddress(const Run &run, const Range &hull) {
  const auto submitMoved = [&](Run moved, std::uint64_t shift) {
    moved.address += shift;
    submit(moved, Region::Global, moved.hull());
  };
  std::optional<std::uint64_t> commonShift;
  detector.aliases->forEachPart(hull.begin, hull.end, [&](auto begin, auto end, auto shift) {
    if (end - begin == hull.size())
      commonShift = shift;
  });
  if (commonShift)
    return submitMoved(run, *commonShift);
  run.forEachAccess([&](std::uint64_t address, std::uint64_t actor, const std::byte *value) {
    detector.aliases->forEachPart(
        address, address + run.size, [&](auto begin, auto end, auto shift) {
          submitMoved({.address = begin,
                       .actor = actor,
                       .size = end - begin,
                       .records = value ? value + (begin - address) : nullptr,
                       .site = run.site,
                       .time = run.time,
                       .lastBarrier = run.lastBarrier,
                       .hasValues = run.hasValues},
                      shift);
        });
  });
}

void Recorder::keepToBudget() {
  const Budget &budget = detector.budget;
  if (spent.inputs - told.inputs > std::min(spendingStep, budget.inputs)) {
    detector.spent.inputs += spent.inputs - std::exchange(told.inputs, spent.inputs);
    if (detector.hasTooManyInputs()) {
      closeAll();
      detector.absorbInputs(inputs);
      inputs.clear();
      detector.spent.inputs -= told.inputs;
      spent.inputs = told.inputs = 0;
    }
  }
  if (spent.contested - told.contested > std::min(spendingStep, budget.contested)) {
    detector.spent.contested += spent.contested - std::exchange(told.contested, spent.contested);
    detector.spent.loose += spent.loose - std::exchange(told.loose, spent.loose);
    if (detector.hasTooMuchContested())
      absorbContested();
  }
  if (local.bytes() > budget.local)
    absorbContested();
}

std::byte *Recorder::trace(std::uint32_t index, std::uint32_t site, std::uint64_t actorInGroup,
                           std::uint32_t lanes, std::uint64_t address, std::int64_t laneStride) {
  Cursor &cursor = cursors[index];
  OpenRun &open = openRuns[index];
  const std::uint64_t actor = state.firstActor + actorInGroup;
  const std::uint64_t wanted = std::uint64_t{stepOf(actorInGroup)} << 32 | lanes;
  const Region region = regionOf(address + std::countr_zero(lanes) * laneStride);
  const bool mayContinue =
      cursor.state == wanted && cursor.count < cursor.capacity && region == open.region;
  if (mayContinue && cursor.count == 1 && address - open.run.address + farApart < 2 * farApart) {
    cursor.addressStep = address - open.run.address;
    cursor.actorStep = actor - open.run.actor;
    ++cursor.count;
  } else if (mayContinue && cursor.address == address && cursor.actor == actor) {
    ++cursor.count;
  } else {
    // The steps stay, as the best guess for the next run.
    close(index);
    keepToBudget();
    open.run = newRun(site, actorInGroup, address, region);
    open.run.laneStride = laneStride;
    open.run.lanes = lanes;
    open.run.width = shape.width;
    open.region = region;
    this->open(index, region == Region::Global ? contested.values : local.values);
    cursor.state = wanted;
  }
  cursor.address = address + cursor.addressStep;
  cursor.actor = actor + cursor.actorStep;
  return cursor.records + (cursor.count - 1) * open.run.recordBytes();
}

std::byte *Recorder::traceScattered(std::uint32_t index, std::uint32_t site, std::uint64_t actor,
                                    std::uint32_t lanes) {
  Cursor &cursor = cursors[index];
  OpenRun &open = openRuns[index];
  const auto allIn = [&](const Range &reach) {
    bool all = true;
    for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1)
      all &= reach.holds(state.addresses[std::countr_zero(rest)]);
    return all;
  };
  const std::uint64_t wanted = std::uint64_t{stepOf(actor)} << 32 | 1;
  if (cursor.state == wanted && cursor.count < cursor.capacity &&
      (state.firstActor + actor - cursor.actor) >> 32 == 0 &&
      allIn({cursor.address, cursor.address + cursor.reach})) {
    ++cursor.count;
  } else {
    close(index);
    keepToBudget();
    const std::uint64_t first = state.addresses[std::countr_zero(lanes)];
    const Range reach = reachAround(first, layout.site(site));
    if (!allIn(reach))
      return traceLanesApart(site, actor, lanes);
    open.region = regionOf(first);
    open.run = newRun(site, actor, reach.begin, open.region);
    open.run.actor = cursor.actor = state.firstActor;
    open.run.width = shape.width;
    open.run.scattered = true;
    this->open(index, logFor(open.region, layout.site(site), reach).offsets);
    cursor.address = reach.begin;
    cursor.reach = reach.size();
    cursor.state = wanted;
  }
  std::byte *record = cursor.records + (cursor.count - 1) * open.run.recordBytes();
  const ScatterHeader header{static_cast<std::uint32_t>(state.firstActor + actor - cursor.actor),
                             lanes};
  std::memcpy(record, &header, sizeof header);
  for (std::uint32_t lane = 0; lane < shape.width; ++lane) {
    const std::uint32_t offset = state.addresses[lane] - cursor.address;
    std::memcpy(record + scatterBytes(lane), &offset, sizeof offset);
  }
  return record + scatterBytes(shape.width);
}

/// For lanes that belong in different logs.
std::byte *Recorder::traceLanesApart(std::uint32_t site, std::uint64_t actor, std::uint32_t lanes) {
  const std::uint64_t size = layout.site(site).bytes;
  std::byte *values =
      keepsValues(layout.site(site)) ? contested.values.allocate(shape.width * size) : nullptr;
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const Region region = regionOf(state.addresses[lane]);
    Run run = newRun(site, actor + lane, state.addresses[lane], region);
    run.records = values ? values + lane * size : nullptr;
    submit(run, region, run.hull());
  }
  return values;
}

std::byte *Recorder::traceBlock(std::uint32_t site, std::uint64_t actor, std::uint64_t address,
                                std::uint64_t size) {
  const Region region = regionOf(address);
  if (size == 0 || region == Region::Private)
    return nullptr;
  keepToBudget();
  Run run = newRun(site, actor, address, region);
  run.size = size;
  std::byte *values =
      run.hasValues ? (region == Region::Local ? local : contested).values.allocate(size) : nullptr;
  run.records = values;
  submit(run, region, run.hull());
  return values;
}

} // namespace emu::races
