// The objects that a work-group can reach: those of the memory map, and its own.
#pragma once

#include "engines/cpu/group.h"

namespace emu {

struct KernelObject {
  const char *kind;
  std::uint64_t begin;
  std::uint64_t size;
  std::optional<MemoryObject> usm = {};

  bool holds(std::uint64_t address, std::uint64_t bytes) const {
    return address - begin <= size && bytes <= size - (address - begin);
  }
  FindingMemory describe() const { return {kind, begin, size}; }
};

/// The object in or beside which an address lies.
std::optional<KernelObject> findObject(const Group &group, std::uint64_t address);
/// The same, among those that outlast a work-group.
std::optional<KernelObject> findGlobalObject(const CompiledProgram &program, std::uint64_t address);
/// The variable or accessor in local memory that is nearest to the address.
KernelObject nearestLocalObject(const Group &group, std::uint64_t address);

} // namespace emu
