// Seeded selectors: valid ones, and ones that are a slip or two away from valid.
#pragma once

#include "selector/machine.h"

namespace selector {

struct Batch {
  std::uint64_t seed = 1;
  std::size_t count = 1000;
  /// Leaves out sub-devices, for a program that cannot list them.
  bool rootsOnly = false;
};

/// Distinct strings, most of which name devices of `machine`. A larger batch of the same seed
/// starts with the smaller one.
std::vector<std::string> generate(const Batch &batch, const Machine &machine);

} // namespace selector
