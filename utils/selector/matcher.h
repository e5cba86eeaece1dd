// Which devices a selector picks, and where the documents leave that open.
#pragma once

#include "selector/machine.h"
#include "selector/syntax.h"

#include <set>

namespace selector {

enum class Picked : std::uint8_t { No, Open, Yes };

struct Selection {
  /// For each device of the machine. Order and repetition are open.
  std::vector<Picked> picked;
  /// Why a runtime may also refuse the selector; empty if it must not.
  std::set<std::string> groundsToRefuse;
};

Selection select(const Selector &selector, const Machine &machine);

} // namespace selector
