// How a work-group words its findings and its state.
#include "engines/cpu/group.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace emu {
namespace {

std::string atLine(const Site &site) { return site.line.empty() ? "" : " at " + site.line; }

} // namespace

std::array<std::uint64_t, 3> Group::globalId(std::uint32_t item) const {
  std::array<std::uint64_t, 3> id;
  for (std::size_t d = 0; d < id.size(); ++d)
    id[d] = std::uint64_t{groupId[d]} * grid.launch.groupSize[d] + grid.localIds[d][item] +
            grid.launch.globalOffset[d];
  return id;
}

Finding Group::locate(Finding finding, std::uint32_t item, std::uint32_t site) const {
  finding.kernel = grid.kernelName();
  finding.workItem = globalId(item);
  finding.workGroup = {groupId[0], groupId[1], groupId[2]};
  finding.sourceLine = code.sites[site].line;
  finding.instruction = site;
  finding.frames = code.sites[site].frames;
  if (finding.memory && code.sites[site].privateBytes > 0)
    finding.memory->variable = code.sites[site].variable;
  if (grid.kernel.isDebuggable())
    finding.stopAt = DebuggedThreads::requestStop;
  return finding;
}

void Group::fail(Finding finding, std::uint32_t item, std::uint32_t site) {
  if (grid.failed.exchange(true))
    return;
  report(locate(std::move(finding), item, site));
  if (debugged)
    debugged->stopIfRequested(item / code.width);
}

void Group::failDiverged(std::uint32_t item, std::uint32_t site, std::uint32_t absent,
                         const std::string &fate) {
  // Such code has a hidden meeting of the sub-group before each barrier, and at its end.
  if (code.reconverges && code.sites[site].kind == SiteKind::SubGroupBarrier &&
      isAt(absent, SiteKind::Barrier))
    return failDiverged(absent, points[absent], item, "went another way");
  const char *scope = code.sites[site].kind == SiteKind::Barrier ? "work-group" : "sub-group";
  fail({FindingKind::BarrierDivergence,
        fmt::format("only part of a {} reached this barrier or group function: work-item {} {}",
                    scope, describeItem(absent), fate)},
       item, site);
}

void Group::failDeadlocked() {
  std::uint32_t poller = 0;
  while (!isAt(poller, SiteKind::Poll) && !isAt(poller, SiteKind::Yield) &&
         poller + 1 < grid.threads)
    ++poller;
  const std::uint64_t groups = volume(grid.launch.groupCount), arrived = grid.rootArrivals % groups;
  if (grid.launch.cooperative && arrived > 0)
    return fail({FindingKind::BarrierDivergence,
                 fmt::format("only {} of {} work-groups reached a barrier of the root group",
                             arrived, groups)},
                poller, points[poller]);
  fail({FindingKind::Deadlock, "a work-item waits for a change to memory, and no work-item, "
                               "command or host thread is left that could make it"},
       poller, points[poller]);
}

std::string Group::describeItem(std::uint32_t item) const {
  return fmt::format("({})", fmt::join(globalId(item), ", "));
}

std::string Group::describePoint(std::uint32_t point) const {
  if (point >= code.sites.size())
    return point == startPoint ? "has not started" : "has ended";
  const Site &site = code.sites[point];
  switch (site.kind) {
  case SiteKind::Barrier:
    return fmt::format("waits at work-group barrier #{}{}", point, atLine(site));
  case SiteKind::SubGroupBarrier:
    return fmt::format("waits at sub-group barrier #{}{}", point, atLine(site));
  case SiteKind::Poll:
    return "polls memory in the loop" + atLine(site);
  default:
    return "is about to access memory" + atLine(site);
  }
}

std::string Group::describe() const {
  if (done)
    return "";
  // The group keeps running meanwhile, so this is a glimpse and no more.
  const std::uint32_t running = thread, lastLoop = loop;
  const auto stateOf = [&](std::uint32_t t) -> std::string {
    if (t == running && isAt(t, SiteKind::Yield) && lastLoop < code.sites.size() &&
        code.sites[lastLoop].kind == SiteKind::Poll)
      return describePoint(lastLoop);
    if (t == running && !isAt(t, SiteKind::Poll))
      return lastLoop < code.sites.size() ? "runs in or after a loop" + atLine(code.sites[lastLoop])
                                          : "runs";
    return describePoint(points[t]);
  };
  std::string text = fmt::format("  work-group ({})\n", fmt::join(groupId, ", "));
  for (std::uint32_t first = 0, end = 0; first < grid.threads; first = end) {
    const std::string state = stateOf(first);
    while (++end < grid.threads && stateOf(end) == state) {
    }
    const std::uint32_t firstItem = first * code.width;
    const std::uint32_t lastItem = std::min(end * code.width, grid.groupSize) - 1;
    text += firstItem == lastItem
                ? fmt::format("    work-item {} {}\n", describeItem(firstItem), state)
                : fmt::format("    each of work-items {} to {} {}\n", describeItem(firstItem),
                              describeItem(lastItem), state);
  }
  return text;
}

} // namespace emu
