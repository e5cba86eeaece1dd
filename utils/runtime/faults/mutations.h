// The mechanical changes that a wrong compiler might make to one instruction of a kernel.
#pragma once

#include "faults/spirv.h"

#include <functional>

namespace emu::spirv {

struct Mutation {
  const char *kind; ///< Such as "drop-store".
  std::size_t place;
  /// What stands in for the instruction there. It may add types and constants to the module.
  std::function<std::vector<Instruction>(Module &, Instruction)> replacement;

  /// Which instruction it changes, in a form that `spirv-dis --raw-id` lets one find.
  std::string describe(const Module &module) const;
  Bytes applyTo(Module module) const;
  /// Leaves the instruction as it is, behind a store to null: a run fails if it gets there.
  Bytes tripwireIn(Module module) const;
};

/// All that the kernel allows, in an order that depends on the module alone.
std::vector<Mutation> mutationsOf(const Module &module, const std::string &kernel);

} // namespace emu::spirv
