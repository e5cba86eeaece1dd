#include "engines/cpu/objects.h"

#include "engines/cpu/address.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace emu {
namespace {

std::uint64_t distance(const KernelObject &object, std::uint64_t address) {
  return address < object.begin ? object.begin - address
                                : address - std::min(address, object.begin + object.size);
}

std::optional<KernelObject> findVariable(const CompiledProgram &program, std::uint64_t address) {
  const std::uint64_t offset = address - program.variablesAddress();
  const auto &variables = program.variables();
  const auto found = std::ranges::partition_point(variables, [&](const Variable &variable) {
    return variable.span.offset + variable.span.size + variableGap / 2 <= offset;
  });
  if (found == variables.end())
    return std::nullopt;
  return KernelObject{describe(MemoryKind::Global), program.variablesAddress() + found->span.offset,
                      found->span.size, std::nullopt, found->sourceName};
}

/// A device_global that is not of image scope begins with a pointer to its USM.
std::string_view nameOfHolder(const CompiledProgram &program, const MemoryObject &usm) {
  for (const Variable &variable : program.variables())
    if (!variable.names.empty() && variable.span.size >= sizeof usm.begin &&
        std::memcmp(reachable(program.variablesAddress() + variable.span.offset), &usm.begin,
                    sizeof usm.begin) == 0)
      return variable.sourceName;
  return "";
}

} // namespace

std::string_view nameOfLocalObject(const Grid &grid, std::size_t index) {
  const std::vector<std::string> &variables = grid.kernel.code.localNames;
  if (index < variables.size())
    return variables[index];
  const KernelInfo &kernel = grid.program.kernels()[grid.launch.kernel];
  index -= variables.size();
  for (const CapturedPointer &pointer : kernel.pointers) {
    const auto at = kernel.parameters.begin() + pointer.parameter;
    if (at->kind == ParameterKind::Local &&
        std::cmp_equal(index, std::ranges::count(kernel.parameters.begin(), at,
                                                 ParameterKind::Local, &Parameter::kind)))
      return pointer.name;
  }
  return "";
}

KernelObject nearestLocalObject(const Group &group, std::uint64_t address) {
  const char *kind = group.grid.kernel.code.esimd ? "SLM" : "local memory";
  std::optional<KernelObject> nearest;
  for (std::size_t index = 0; const Span &span : group.grid.arguments.localObjects) {
    const KernelObject object{kind, addressOf(group.localMemory) + span.offset, span.size,
                              std::nullopt, nameOfLocalObject(group.grid, index++)};
    if (!nearest || distance(object, address) < distance(*nearest, address))
      nearest = object;
  }
  return nearest.value_or(KernelObject{kind, addressOf(group.localMemory), 0});
}

std::optional<KernelObject> findGlobalObject(const CompiledProgram &program,
                                             std::uint64_t address) {
  if (std::optional<KernelObject> variable = findVariable(program, address))
    return variable;
  std::optional<MemoryObject> usm = findMemoryObject(address);
  if (!usm)
    return std::nullopt;
  const std::string_view name = nameOfHolder(program, *usm);
  return KernelObject{describe(usm->kind), usm->begin, usm->size, std::move(usm), name};
}

std::optional<KernelObject> findObject(const Group &group, std::uint64_t address) {
  if (group.isPrivate(address))
    return KernelObject{"private memory", addressOf(group.frames), group.frameBytes()};
  if (group.isLocal(address))
    return nearestLocalObject(group, address);
  return findGlobalObject(group.grid.program, address);
}

} // namespace emu
