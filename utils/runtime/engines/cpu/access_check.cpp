// Decides whether a kernel's access is valid, and words the finding if it is not.
#include "engines/cpu/address.h"
#include "engines/cpu/hooks.h"

#include <fmt/format.h>

#include <algorithm>

namespace emu {
namespace {

/// Below this, an address is a null pointer plus an offset.
constexpr std::uint64_t nullPage = 4096;
/// Local addresses this close to local memory are taken for misses of it.
constexpr std::uint64_t localReach = 1ULL << 32;

struct Object {
  const char *kind;
  std::uint64_t begin;
  std::uint64_t size;
  std::optional<MemoryKind> usm = {};
  bool freed = false;

  bool holds(std::uint64_t address, std::uint64_t bytes) const {
    return address - begin <= size && bytes <= size - (address - begin);
  }
  std::uint64_t distanceTo(std::uint64_t address) const {
    return address < begin ? begin - address : address - std::min(address, begin + size);
  }
};

std::optional<Object> findUsm(std::uint64_t address) {
  const std::optional<Allocation> found = findAllocation(address);
  if (!found)
    return std::nullopt;
  const char *kind = found->kind == MemoryKind::Device ? "device USM"
                     : found->kind == MemoryKind::Host ? "host USM"
                                                       : "shared USM";
  return Object{kind, found->begin, found->size, found->kind, found->freed};
}

Object nearestLocal(const Group &group, std::uint64_t address) {
  const char *kind = group.grid.kernel.code.esimd ? "SLM" : "local memory";
  std::optional<Object> nearest;
  for (const Span &span : group.grid.arguments.localObjects) {
    const Object object{kind, addressOf(group.localMemory) + span.offset, span.size};
    if (!nearest || object.distanceTo(address) < nearest->distanceTo(address))
      nearest = object;
  }
  return nearest.value_or(Object{kind, addressOf(group.localMemory), 0});
}

std::optional<Object> findVariable(const CompiledProgram &program, std::uint64_t address) {
  const std::uint64_t offset = address - program.variablesAddress();
  const auto &variables = program.variables();
  const auto found = std::ranges::partition_point(variables, [&](const Variable &variable) {
    return variable.span.offset + variable.span.size + variableGap / 2 <= offset;
  });
  if (found == variables.end())
    return std::nullopt;
  return Object{"global variable", program.variablesAddress() + found->span.offset,
                found->span.size};
}

/// The object in or beside which an address lies.
std::optional<Object> findObject(const Group &group, std::uint64_t address) {
  if (const Object frames{"private memory", addressOf(group.frames), group.frameBytes()};
      frames.holds(address, 1))
    return frames;
  if (address - addressOf(group.localMemory) < group.grid.arguments.localBytes)
    return nearestLocal(group, address);
  if (std::optional<Object> variable = findVariable(group.grid.program, address))
    return variable;
  return findUsm(address);
}

std::optional<Object> objectMeant(const Group &group, const Site &site, std::uint64_t address,
                                  std::uint64_t root) {
  if (site.privateBytes > 0)
    return Object{"private variable", root, site.privateBytes};
  if (std::optional<Object> object = findObject(group, root))
    return object;
  if (std::optional<Object> object = findObject(group, address))
    return object;
  if (site.promise == Promise::Local &&
      address - addressOf(group.localMemory) + localReach < 2 * localReach)
    return nearestLocal(group, address);
  return std::nullopt;
}

std::optional<Finding> judge(const Site &site, const std::optional<Object> &object,
                             std::uint64_t address, std::uint64_t size) {
  const auto finding = [&](FindingKind kind, const std::string &what) {
    const char *verb = site.kind == SiteKind::Read    ? "read"
                       : site.kind == SiteKind::Write ? "write"
                                                      : "atomic access";
    return Finding{kind, fmt::format("{}-byte {} {}", size, verb, what)};
  };
  if (!object && address < nullPage)
    return finding(FindingKind::OutOfBounds, "through a null pointer");
  if (!object && (address & deviceTag))
    return finding(FindingKind::OutOfBounds, "outside every allocation");
  if (!object)
    return finding(FindingKind::AddressSpace, "of plain host memory, or of none: it is not USM");
  if (object->freed)
    return finding(FindingKind::UseAfterFree, fmt::format("of {} that was freed", object->kind));
  if (!object->holds(address, size))
    return finding(FindingKind::OutOfBounds,
                   fmt::format("at offset {} of {} bytes of {}",
                               static_cast<std::int64_t>(address - object->begin), object->size,
                               object->kind));
  if (address % site.alignment != 0)
    return finding(FindingKind::Misaligned,
                   fmt::format("at an address that is no multiple of {}", site.alignment));
  // Shared USM is at home on both sides.
  if (site.promise == Promise::DeviceOnly && object->usm == MemoryKind::Host)
    return finding(FindingKind::AddressSpace, "of host USM through a DeviceOnlyINTEL pointer");
  if (site.promise == Promise::HostOnly && object->usm == MemoryKind::Device)
    return finding(FindingKind::AddressSpace, "of device USM through a HostOnlyINTEL pointer");
  return std::nullopt;
}

} // namespace

bool checkAccess(Group *group, std::uint32_t siteIndex, std::uint64_t address, std::uint64_t size,
                 std::uint64_t root, std::uint32_t item, std::uint32_t lane) {
  if (size == 0)
    return true;
  const Site &site = group->grid.kernel.code.sites[siteIndex];
  const std::optional<Object> object = objectMeant(*group, site, address, root);
  std::optional<Finding> finding = judge(site, object, address, size);
  if (!finding) {
    const std::uint64_t low = alignUp(object->begin, site.alignment);
    group->windows[siteIndex] = {low,
                                 (object->begin + object->size - size - low) / site.alignment + 1};
    return true;
  }
  finding->address = address;
  if (lane != noLane)
    finding->lane = lane;
  if (object)
    finding->memory = {object->kind, object->begin, object->size};
  group->fail(*finding, item, siteIndex);
  return false;
}

} // namespace emu
