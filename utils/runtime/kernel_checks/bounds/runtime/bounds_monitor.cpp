// Decides whether a kernel's access is valid, and words the finding if it is not.
#include "engines/cpu/address.h"
#include "engines/cpu/objects.h"
#include "kernel_checks/bounds/bounds.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace emu::bounds {
namespace {

/// Below this, an address is a null pointer plus an offset.
constexpr std::uint64_t nullPage = 4096;
/// Local addresses this close to local memory are taken for misses of it.
constexpr std::uint64_t localReach = 1ULL << 32;

struct Monitor final : GroupMonitor {
  explicit Monitor(Group &group) : bySite(group.grid.kernel.code.sites.size()) {}
  void *state() override { return bySite.data(); }
  void forgetObjects() override { std::ranges::fill(bySite, CachedBounds{}); }

  std::vector<CachedBounds> bySite;
  /// The size of each variable on a stack, by its address. A later one displaces it.
  std::map<std::uint64_t, std::uint64_t> stackVariables;
  /// The sites whose cached bounds are those of such a variable.
  std::set<std::uint32_t> stackSites;
};

void noteVariable(Group *group, std::uint64_t begin, std::uint64_t size) {
  auto &monitor = group->monitor<Monitor>(CheckId::Bounds);
  auto &variables = monitor.stackVariables;
  auto first = variables.lower_bound(begin);
  if (first != variables.end() && first->first == begin && first->second == size)
    return;
  if (first != variables.begin() && std::prev(first)->first + std::prev(first)->second >= begin)
    --first;
  variables.erase(first, variables.upper_bound(begin + size));
  variables[begin] = size;
  for (const std::uint32_t site : std::exchange(monitor.stackSites, {}))
    monitor.bySite[site] = {};
}

std::optional<KernelObject> objectNamedBy(const Group &group, std::uint64_t root) {
  const auto &variables = group.monitor<Monitor>(CheckId::Bounds).stackVariables;
  if (auto found = variables.upper_bound(root);
      found != variables.begin() && root - (--found)->first <= found->second)
    return KernelObject{"private variable", found->first, found->second};
  return findObject(group, root);
}

/// For an access whose root names no object.
std::optional<KernelObject> objectHit(const Group &group, const Site &site, std::uint64_t address) {
  if (std::optional<KernelObject> object = findObject(group, address))
    return object;
  if (site.promise == Promise::Local &&
      address - addressOf(group.localMemory) + localReach < 2 * localReach)
    return nearestLocalObject(group, address);
  return std::nullopt;
}

/// A pointer into virtual memory may reach any piece of it, and an access may lie in several.
std::optional<KernelObject> piecesHit(const Group &group, const Site &site, std::uint64_t address,
                                      std::uint64_t size) {
  const std::optional<MemoryObject> first = findMemoryObject(address);
  if (!first || first->kind != MemoryKind::Virtual)
    return std::nullopt;
  const MemoryObject all = joinPieces(*first, address + size, [&](const MemoryObject &piece) {
    return !group.grid.launch.observer->forbids(piece, site.access());
  });
  return KernelObject{describe(all.kind), all.begin, all.size, all};
}

/// The message goes on from "4-byte read ".
std::optional<Finding> judge(const Group &group, const Site &site,
                             const std::optional<KernelObject> &object, std::uint64_t address,
                             std::uint64_t size) {
  if (!object && address < nullPage)
    return Finding{FindingKind::OutOfBounds, "through a null pointer"};
  if (!object && ((address & deviceTag) || isDeviceOnlyAddress(address)))
    return Finding{FindingKind::OutOfBounds, "outside every allocation"};
  if (!object)
    return Finding{FindingKind::AddressSpace, "of plain host memory, or of none: it is not USM"};
  if (object->usm && object->usm->freed)
    return Finding{FindingKind::UseAfterFree, fmt::format("of {} that was freed", object->kind)};
  if (!object->holds(address, size))
    return Finding{FindingKind::OutOfBounds,
                   fmt::format("at offset {} of {} bytes of {}",
                               static_cast<std::int64_t>(address - object->begin), object->size,
                               object->kind)};
  if (address % site.alignment != 0)
    return Finding{FindingKind::Misaligned,
                   fmt::format("at an address that is no multiple of {}", site.alignment)};
  if (!object->usm)
    return std::nullopt;
  // Shared USM is at home on both sides.
  if (site.promise == Promise::DeviceOnly && object->usm->kind == MemoryKind::Host)
    return Finding{FindingKind::AddressSpace, "of host USM through a DeviceOnlyINTEL pointer"};
  if (site.promise == Promise::HostOnly && object->usm->kind != MemoryKind::Host &&
      object->usm->kind != MemoryKind::Shared)
    return Finding{FindingKind::AddressSpace, "of device USM through a HostOnlyINTEL pointer"};
  const LaunchObserver *observer = group.grid.launch.observer;
  return observer ? observer->forbids(*object->usm, site.access()) : std::nullopt;
}

/// Whether the access can be carried out without harm to the process.
bool isHarmless(const std::optional<KernelObject> &object, std::uint64_t address,
                std::uint64_t size) {
  if (!object || !object->usm)
    return object && object->holds(address, size);
  return !object->usm->isUnmapped() &&
         KernelObject{"", object->usm->paddedBegin, object->usm->paddedSize}.holds(address, size);
}

CachedBounds boundsOf(const KernelObject &object, const Site &site, std::uint64_t size,
                      std::uint64_t root, bool rootNamesIt) {
  const std::uint64_t first = alignUp(object.begin, site.alignment);
  const std::uint64_t end = object.begin + object.size;
  const std::uint64_t firstRoot = rootNamesIt ? std::min(root, object.begin) : root;
  const std::uint64_t lastRoot = rootNamesIt ? std::max(root, end) : root;
  return {first, (end - size - first) / site.alignment + 1, firstRoot, lastRoot - firstRoot + 1};
}

/// The cached bounds did not cover an access. Renews them if it is valid; otherwise reports it.
bool checkBounds(Group *group, std::uint32_t siteIndex, std::uint64_t address, std::uint64_t size,
                 std::uint64_t root, std::uint32_t item, std::uint32_t lane) {
  if (size == 0)
    return true;
  const Site &site = group->grid.kernel.code.sites[siteIndex];
  std::optional<KernelObject> object =
      site.privateBytes > 0 ? KernelObject{"private variable", root, site.privateBytes}
                            : objectNamedBy(*group, root);
  bool rootNamesIt = object.has_value();
  if (!rootNamesIt)
    object = objectHit(*group, site, address);
  if (object && object->usm && object->usm->kind == MemoryKind::Virtual)
    if (std::optional<KernelObject> pieces = piecesHit(*group, site, address, size)) {
      object = std::move(pieces);
      rootNamesIt = object->holds(root, 1);
    }
  std::optional<Finding> finding = judge(*group, site, object, address, size);
  if (!finding) {
    auto &monitor = group->monitor<Monitor>(CheckId::Bounds);
    monitor.bySite[siteIndex] = boundsOf(*object, site, size, root, rootNamesIt);
    if (group->isOnStack(root))
      monitor.stackSites.insert(siteIndex);
    return true;
  }
  const char *verb = isAtomic(site.access()) ? "atomic access"
                     : writes(site.access()) ? "write"
                                             : "read";
  finding->message = fmt::format("{}-byte {} {}", size, verb, finding->message);
  finding->address = address;
  if (lane != noLane)
    finding->lane = lane;
  if (object)
    finding->memory = object->describe();
  if (isHarmless(object, address, size) && isSuppressed(group->locate(*finding, item, siteIndex)))
    return true;
  group->fail(*finding, item, siteIndex);
  return false;
}

} // namespace

extern const KernelCheck check = {
    CheckId::Bounds,
    &Checks::memory,
    watchEachGroup<Monitor>,
    {{"emu_check_bounds", checkBounds}, {"emu_note_variable", noteVariable}}};

} // namespace emu::bounds
