// Words the races of a launch.
#pragma once

#include "kernel_checks/races/runtime/shadow.h"

namespace emu::races {

Finding describe(const Race &race, const Layout &layout, Space space);

/// Reports each pair of places once, and as an error if any of its races is one.
void reportRaces(std::vector<Finding> findings);

} // namespace emu::races
