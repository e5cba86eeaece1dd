// A finding as people and programs read it.
#pragma once

#include "core/finding.h"

namespace emu {

/// Each ends in a newline.
std::string asText(const Finding &finding);
std::string asJson(const Finding &finding);

/// Where the finding happened: its accesses, or else the one place that its own members give.
std::vector<FindingAccess> placesOf(const Finding &finding);
/// The one that stands for all. Unlike their order, it does not depend on the schedule.
FindingAccess chiefPlaceOf(const Finding &finding);

const char *severityOf(const Finding &finding);

} // namespace emu
