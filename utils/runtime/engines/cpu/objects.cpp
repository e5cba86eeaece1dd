#include "engines/cpu/objects.h"

#include "engines/cpu/address.h"

#include <algorithm>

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
                      found->span.size};
}

} // namespace

KernelObject nearestLocalObject(const Group &group, std::uint64_t address) {
  const char *kind = group.grid.kernel.code.esimd ? "SLM" : "local memory";
  std::optional<KernelObject> nearest;
  for (const Span &span : group.grid.arguments.localObjects) {
    const KernelObject object{kind, addressOf(group.localMemory) + span.offset, span.size};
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
  return KernelObject{describe(usm->kind), usm->begin, usm->size, std::move(usm)};
}

std::optional<KernelObject> findObject(const Group &group, std::uint64_t address) {
  if (group.isPrivate(address))
    return KernelObject{"private memory", addressOf(group.frames), group.frameBytes()};
  if (group.isLocal(address))
    return nearestLocalObject(group, address);
  return findGlobalObject(group.grid.program, address);
}

} // namespace emu
