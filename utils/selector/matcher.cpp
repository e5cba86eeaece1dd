#include "selector/matcher.h"

#include <algorithm>

namespace selector {
namespace {

bool inBackend(const Filter &filter, const Device &device) {
  return filter.backend == "*" || filter.backend == device.backend;
}

/// Whether the pattern and the device agree on the levels that both have.
bool agree(const Pattern &pattern, const Device &device) {
  for (std::size_t i = 0; i < std::min(pattern.path.size(), device.path.size()); ++i)
    if (pattern.path[i] && *pattern.path[i] != device.path[i])
      return false;
  return pattern.type.empty() || pattern.type == device.type;
}

bool names(const Filter &filter, const Pattern &pattern, const Device &device) {
  return inBackend(filter, device) && pattern.path.size() == device.path.size() &&
         agree(pattern, device);
}

Picked match(const Filter &filter, const Pattern &pattern, const Device &device) {
  if (names(filter, pattern, device)) {
    // One paragraph gives `*.*` the sub-devices of GPUs, another those of all devices.
    const bool disputed = device.path.size() > 1 && !pattern.path[0] && device.type != "gpu";
    return disputed ? Picked::Open : Picked::Yes;
  }
  // Nothing says whether discarding a device discards its parts.
  const bool isPart = inBackend(filter, device) && pattern.path.size() < device.path.size() &&
                      agree(pattern, device);
  return filter.discards && isPart ? Picked::Open : Picked::No;
}

Picked pick(const Selector &selector, const Device &device) {
  const bool onlyDiscards = selector.empty() || selector.front().discards;
  Picked accepted = onlyDiscards && device.path.size() == 1 ? Picked::Yes : Picked::No;
  Picked discarded = Picked::No;
  for (const Filter &filter : selector) {
    Picked &strongest = filter.discards ? discarded : accepted;
    for (const Pattern &pattern : filter.patterns)
      strongest = std::max(strongest, match(filter, pattern, device));
  }
  if (discarded == Picked::No)
    return accepted;
  return discarded == Picked::Yes ? Picked::No : std::min(accepted, Picked::Open);
}

void addGrounds(const Filter &filter, const Machine &machine, std::set<std::string> &grounds) {
  if (filter.backend == "native_cpu" || filter.backend == "esimd_emulator")
    grounds.insert("only some editions of the grammar have " + filter.backend);
  for (const Pattern &pattern : filter.patterns) {
    if (pattern.type == "fpga")
      grounds.insert("fpga left the grammar after DPC++ 2025.3");
    const auto named = [&](const Device &device) { return names(filter, pattern, device); };
    if (pattern.path[0] && std::ranges::none_of(machine, named))
      grounds.insert(toString({{false, filter.backend, {pattern}}}) + " is out of range");
  }
}

} // namespace

Selection select(const Selector &selector, const Machine &machine) {
  Selection selection;
  for (const Device &device : machine)
    selection.picked.push_back(pick(selector, device));
  for (const Filter &filter : selector)
    addGrounds(filter, machine, selection.groundsToRefuse);
  return selection;
}

} // namespace selector
