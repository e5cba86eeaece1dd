#include "engines/cpu/group.h"
#include "kernel_checks/undefined_behaviour/undefined_behaviour.h"

#include <set>

namespace emu::undefined_behaviour {
namespace {

struct ReportedSites final : GroupMonitor {
  explicit ReportedSites(Group &) {}

  std::set<std::uint32_t> sites;
};

const char *describe(Offence offence) {
  switch (offence) {
  case Offence::DivisionByZero:
    return "integer division by zero";
  case Offence::RemainderByZero:
    return "remainder of an integer division by zero";
  case Offence::Unreachable:
    return "reached code that was declared unreachable";
  default:
    return "reached code that was declared unreachable, or broke an assumption";
  }
}

void behaveUndefined(const Group *group, std::uint32_t offence, std::uint32_t site,
                     std::uint32_t item, std::uint32_t lane) {
  if (!group->monitor<ReportedSites>(CheckId::UndefinedBehaviour).sites.insert(site).second)
    return;
  Finding finding{FindingKind::UndefinedBehaviour, describe(static_cast<Offence>(offence))};
  if (lane != noLane)
    finding.lane = lane;
  reportOnce(group->locate(std::move(finding), item, site));
}

} // namespace

extern const KernelCheck check = {.id = CheckId::UndefinedBehaviour,
                                  .family = &Checks::api,
                                  .watch = watchEachGroup<ReportedSites>,
                                  .hooks = {{"emu_behave_undefined", behaveUndefined}}};

} // namespace emu::undefined_behaviour
