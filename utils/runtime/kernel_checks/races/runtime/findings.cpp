#include "kernel_checks/races/runtime/findings.h"

#include <fmt/format.h>

#include <set>

namespace emu::races {
namespace {

/// Without source lines each instruction is a place, and an unrolled loop has very many.
constexpr std::size_t maxFindingsWithoutLines = 8;

const char *nameOf(Scope scope) {
  constexpr std::array names{"system", "device", "work_group", "sub_group", "work_item"};
  return names[static_cast<std::size_t>(scope)];
}

std::string missingOrder(const Race &race, const Layout &layout, Space space) {
  const Site &first = layout.site(race.first.site), &second = layout.site(race.second.site);
  const Scope common = layout.commonScope(race.first.actor, race.second.actor);
  const char *who = layout.esimd ? "threads" : "work-items";
  if (isAtomic(first.access()) && isAtomic(second.access()))
    return fmt::format(
        "the scope of an atomic, {}, is too narrow for these two {}: it has to be {} "
        "or wider",
        nameOf(std::max(first.scope, second.scope)), who, nameOf(common));
  if (common == Scope::WorkItem)
    return "two active lanes of one scatter write to the same address, in no defined order";
  if (common == Scope::Device)
    return fmt::format("nothing orders two {} of different work-groups: that takes atomics, or a "
                       "release and an acquire, at device scope",
                       who);
  return fmt::format("nothing orders two {} of one {}: a barrier that fences {} memory is missing "
                     "between the accesses",
                     who, common == Scope::SubGroup ? "sub-group" : "work-group",
                     space == Local ? "local" : "global");
}

} // namespace

Finding describe(const Race &race, const Layout &layout, Space space) {
  return {.kind = FindingKind::DataRace,
          .message = (race.equalValues ? "both write the same value, but " : "") +
                     missingOrder(race, layout, space),
          .address = race.address,
          .accesses = {layout.describe(race.first.site, race.first.actor),
                       layout.describe(race.second.site, race.second.actor)},
          .severity = race.equalValues ? Severity::Warning : Severity::Error};
}

void reportRaces(std::vector<Finding> findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding &finding) {
    return std::tuple(finding.severity, finding.accesses[0].instruction,
                      finding.accesses[1].instruction);
  });
  const auto placeOf = [](const FindingAccess &access) {
    return access.sourceLine.empty() ? std::to_string(access.instruction) : access.sourceLine;
  };
  std::set<std::multiset<std::string>> pairs;
  std::size_t withoutLines = 0;
  for (const Finding &finding : findings)
    if (pairs.insert({placeOf(finding.accesses[0]), placeOf(finding.accesses[1])}).second &&
        (!finding.accesses[0].sourceLine.empty() || ++withoutLines <= maxFindingsWithoutLines))
      reportOnce(finding);
}

} // namespace emu::races
