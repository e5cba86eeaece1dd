// The objects that a work-group can reach: those of the memory map, and its own.
#pragma once

#include "engines/cpu/group.h"

namespace emu {

struct KernelObject {
  const char *kind;
  std::uint64_t begin;
  std::uint64_t size;
  std::optional<MemoryObject> usm = {};
  std::string_view name = {};

  bool holds(std::uint64_t address, std::uint64_t bytes) const {
    return address - begin <= size && bytes <= size - (address - begin);
  }
  FindingMemory describe() const { return {kind, begin, size, std::string(name)}; }
};

/// The object in or beside which an address lies.
std::optional<KernelObject> findObject(const Group &group, std::uint64_t address);
/// The same, among those that outlast a work-group.
std::optional<KernelObject> findGlobalObject(const CompiledProgram &program, std::uint64_t address);
/// The variable or accessor in local memory that is nearest to the address.
KernelObject nearestLocalObject(const Group &group, std::uint64_t address);
/// Of an entry of the grid's localObjects. Empty if it is not known.
std::string_view nameOfLocalObject(const Grid &grid, std::size_t index);

} // namespace emu
