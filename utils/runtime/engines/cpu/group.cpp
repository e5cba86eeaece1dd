#include "engines/cpu/group.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <ranges>
#include <utility>

namespace emu {
namespace {

constexpr std::uint64_t pageSize = 4096;
/// Not zero, so that a kernel which relies on cleared local memory fails as it would on a GPU.
constexpr int uninitialisedByte = 0xa5;
/// Enough for a wait that cycles through several nested loops.
constexpr unsigned longestCycle = 32;

} // namespace

Group::Group(Grid &grid)
    : GroupContext{}, grid(grid), code(grid.kernel.code), memory(nullptr, &std::free),
      pointStorage(grid.threads) {
  const std::uint64_t localBytes = alignUp(grid.arguments.localBytes, pageSize);
  const std::uint64_t size = localBytes + alignUp(frameBytes(), pageSize);
  if (size > 0) {
    memory.reset(static_cast<std::byte *>(std::aligned_alloc(pageSize, size)));
    if (!memory)
      throw std::bad_alloc();
    std::memset(memory.get(), uninitialisedByte, grid.arguments.localBytes);
    // Most of a stack is never touched, and so takes no memory.
    if (code.polls || grid.launch.seed)
      for (std::uint64_t at = 0; at < frameBytes(); at += code.frameBytes)
        std::memset(memory.get() + localBytes + at, uninitialisedByte, code.stackOffset());
  }
  arguments = grid.arguments.block.data();
  localMemory = memory.get();
  frames = localMemory + localBytes;
  points = pointStorage.data();
  localIds = &grid.localIds[0][0];
  for (std::size_t id = 0; id < checkCount; ++id)
    if (grid.monitors[id]) {
      monitors[id] = grid.monitors[id]->watch(*this);
      checkStates[id] = monitors[id]->state();
    }
}

void Group::tellMonitors(void (GroupMonitor::*event)()) {
  for (const std::unique_ptr<GroupMonitor> &monitor : monitors)
    if (monitor)
      (*monitor.*event)();
}

void Group::retire() { tellMonitors(&GroupMonitor::retire); }

std::uint64_t Group::frameBytes() const {
  // Threads that never pause take turns with one frame.
  return std::uint64_t{code.frameBytes} * (code.pauses ? grid.threads : 1);
}

void Group::start(std::uint64_t id) {
  const Extent &count = grid.launch.groupCount;
  const std::uint64_t row = id < count[0] ? 0 : id / count[0];
  groupId[0] = id - row * count[0];
  groupId[1] = row < count[1] ? row : row % count[1];
  groupId[2] = row < count[1] ? 0 : row / count[1];
  linearId = id;
  loop = startPoint;
  std::ranges::fill(pointStorage, startPoint);
  allReady = true;
  done = false;
  tellMonitors(&GroupMonitor::start);
}

Group::Status Group::advance(Schedule *schedule) {
  if (done)
    return Status::Finished;
  if (grid.checks)
    if (const std::uint64_t epoch = memoryEpoch(); std::exchange(objectsEpoch, epoch) != epoch)
      tellMonitors(&GroupMonitor::forgetObjects);
  progressed = 0;
  const bool ran = schedule ? runShuffled(*schedule) : runInOrder();
  if (ran && code.pauses)
    settle();
  done |= !ran || !code.pauses;
  if (done) {
    tellMonitors(&GroupMonitor::finish);
    return Status::Finished;
  }
  if (grid.checks && isAt(allReady ? 0 : ready.front(), SiteKind::Barrier))
    tellMonitors(&GroupMonitor::passBarrier);
  return code.polls && !progressed ? Status::Idle : Status::Running;
}

bool Group::runInOrder() {
  if (allReady)
    return grid.kernel.entry(this, 0, grid.threads);
  return std::ranges::all_of(ready, [&](auto t) { return grid.kernel.entry(this, t, t + 1); });
}

bool Group::runInCircle(Schedule &schedule) {
  const std::uint32_t first = (schedule.random() >> 32) * grid.threads >> 32;
  return grid.kernel.entry(this, first, grid.threads) &&
         (first == 0 || grid.kernel.entry(this, 0, first));
}

bool Group::runShuffled(Schedule &schedule) {
  if (allReady && schedule.isCoarse)
    return runInCircle(schedule);
  if (allReady) {
    ready.resize(grid.threads);
    std::iota(ready.begin(), ready.end(), 0);
  }
  std::ranges::shuffle(ready, schedule.random);
  for (const std::uint32_t t : ready) {
    do {
      if (!grid.kernel.entry(this, t, t + 1))
        return false;
    } while (isAt(t, SiteKind::Yield) && schedule.random() % 16 < schedule.persistence);
  }
  return true;
}

bool Group::isAt(std::uint32_t t, SiteKind kind) const {
  return points[t] < code.sites.size() && code.sites[points[t]].kind == kind;
}

/// Works out which threads run next.
void Group::settle() {
  allReady = std::equal(points + 1, points + grid.threads, points);
  if (allReady) {
    done = points[0] == endPoint;
    return;
  }
  ready.clear();
  for (std::uint32_t t = 0; t < grid.threads; ++t)
    if (isAt(t, SiteKind::Poll) || isAt(t, SiteKind::Yield))
      ready.push_back(t);
  releaseSubGroups();
  if (ready.empty())
    resolveStandstill();
}

void Group::releaseSubGroups() {
  for (std::uint32_t first = 0; first < grid.threads; first += code.subGroupSize) {
    const std::uint32_t end = std::min(first + code.subGroupSize, grid.threads);
    const auto isThere = [&](std::uint32_t t) {
      return isAt(t, SiteKind::SubGroupBarrier) && (code.reconverges || points[t] == points[first]);
    };
    if (std::ranges::all_of(std::views::iota(first, end), isThere))
      for (std::uint32_t t = first; t < end; ++t)
        ready.push_back(t);
  }
}

/// Every thread has ended or is at a barrier, and not all at the same one.
void Group::resolveStandstill() {
  for (const SiteKind kind : {SiteKind::SubGroupBarrier, SiteKind::Barrier}) {
    for (std::uint32_t t = 0; t < grid.threads; ++t)
      if (isAt(t, kind))
        ready.push_back(t);
    if (!ready.empty())
      break;
  }
  // ESIMD threads are independent, and may meet at different calls.
  const std::uint32_t waiter = ready.front();
  const bool wholeGroup = isAt(waiter, SiteKind::Barrier);
  if (!grid.checks || (code.esimd && wholeGroup && ready.size() == grid.threads))
    return;
  std::uint32_t absent = wholeGroup ? 0 : waiter - waiter % code.subGroupSize;
  while (points[absent] == points[waiter])
    ++absent;
  failDiverged(waiter * code.width, points[waiter], absent * code.width,
               describePoint(points[absent]));
  done = true;
}

std::string Group::snapshot() const {
  std::string state(reinterpret_cast<const char *>(points), grid.threads * sizeof *points);
  for (std::uint64_t at = 0; at < frameBytes(); at += code.frameBytes) {
    // A stack begins with the number of its bytes in use.
    std::uint64_t used = 0;
    if (code.stackBytes > 0)
      std::memcpy(&used, frames + at + code.stackOffset(), sizeof used);
    state.append(reinterpret_cast<const char *>(frames + at),
                 code.stackOffset() + std::min<std::uint64_t>(used, code.stackBytes));
  }
  return debugged ? state + debugged->snapshot() : state;
}

bool Group::repeats() {
  std::string seen;
  for (unsigned round = 1; round < 2 * longestCycle; ++round) {
    // Brent's cycle detection: compare with the state at the last power of two.
    if (std::has_single_bit(round))
      seen = snapshot();
    if (advance() != Status::Idle)
      return false;
    if (snapshot() == seen)
      return true;
  }
  return false;
}

} // namespace emu
