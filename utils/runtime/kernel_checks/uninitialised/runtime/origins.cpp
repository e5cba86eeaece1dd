#include "kernel_checks/uninitialised/runtime/origins.h"

#include "engines/cpu/objects.h"
#include "kernel_checks/uninitialised/uninitialised.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace emu::uninitialised {
namespace {

constexpr std::size_t mostCandidatesNamed = 3;

struct DeviceOrigins {
  struct Holders {
    std::map<std::uint64_t, std::uint64_t> live; ///< Each allocation's size, by its address.
    Span lastFreed;
    std::uint64_t idleSince = 0;
  };

  std::mutex mutex;
  std::array<Holders, deviceTags.count> byTag;
  std::uint64_t clock = 0;
};

DeviceOrigins &deviceOrigins() {
  // Never destroyed: memory may still be freed while the process exits.
  static auto *const origins = new DeviceOrigins;
  return *origins;
}

MemoryKind kindAt(std::uint64_t address) {
  return findMemoryObject(address).value_or(MemoryObject()).kind;
}

std::vector<std::string> deviceCandidates(Finding &finding, std::uint8_t tag) {
  const std::lock_guard lock(deviceOrigins().mutex);
  const DeviceOrigins::Holders &holders = deviceOrigins().byTag[tag - deviceTags.first];
  const auto words = [](std::uint64_t begin, std::uint64_t size) {
    return fmt::format("never-written {} of {} bytes at {:#x}",
                       isOfImage(kindAt(begin)) ? "image" : "device USM or buffer", size, begin);
  };
  if (holders.live.empty())
    return {words(holders.lastFreed.offset, holders.lastFreed.size) + ", since freed"};
  std::vector<std::string> candidates;
  for (const auto &[begin, size] : holders.live)
    candidates.push_back(words(begin, size));
  if (const auto &[begin, size] = *holders.live.begin(); candidates.size() == 1)
    finding.memory = {describe(kindAt(begin)), begin, size};
  return candidates;
}

std::string inBrackets(std::string_view name) {
  return name.empty() ? "" : fmt::format(" ({})", name);
}

std::vector<std::string> localCandidates(std::uint8_t tag, const Grid &grid) {
  std::vector<std::string> candidates;
  const std::vector<Span> &objects = grid.arguments.localObjects;
  for (std::size_t i = 0; i < objects.size(); ++i)
    if (localTags.tagOf(i) == tag)
      candidates.push_back(fmt::format("never-written {} of {} bytes",
                                       grid.kernel.code.esimd ? "SLM" : "local memory",
                                       objects[i].size) +
                           inBrackets(nameOfLocalObject(grid, i)));
  return candidates;
}

std::vector<std::string> siteCandidates(std::uint8_t tag, const KernelCode &code) {
  std::vector<std::string> candidates;
  for (const std::uint64_t word : code.factsOf(CheckId::Uninitialised))
    if (const auto fact = std::bit_cast<Fact>(word); fact.kind == Fact::Origin && fact.tag == tag) {
      const Site &site = code.sites[fact.subject];
      candidates.push_back(
          (maskedLaneTags.contains(tag) ? "what a masked lane returned"
           : site.privateBytes == 0
               ? "never-written private array of variable size"
               : fmt::format("never-written private variable of {} bytes", site.privateBytes)) +
          (site.line.empty() ? "" : " at " + site.line) + inBrackets(site.variable));
    }
  return candidates;
}

} // namespace

std::uint8_t takeDeviceTag(const MemoryObject &object) {
  DeviceOrigins &origins = deviceOrigins();
  const std::lock_guard lock(origins.mutex);
  const auto chosen = std::ranges::min_element(origins.byTag, {}, [](const auto &holders) {
    return std::pair(holders.live.size(), holders.idleSince);
  });
  chosen->live[object.begin] = object.size;
  return deviceTags.tagOf(chosen - origins.byTag.begin());
}

void releaseDeviceTag(std::uint8_t tag, std::uint64_t begin) {
  DeviceOrigins &origins = deviceOrigins();
  const std::lock_guard lock(origins.mutex);
  DeviceOrigins::Holders &holders = origins.byTag[tag - deviceTags.first];
  holders.lastFreed = {begin, holders.live[begin]};
  holders.live.erase(begin);
  holders.idleSince = ++origins.clock;
}

void explainOrigin(Finding &finding, std::uint8_t tag, const Grid &grid) {
  if (!deviceTags.contains(tag) && (tag & inDeviceMemory)) {
    tag -= inDeviceMemory;
    finding.origin =
        fmt::format("{}, which a kernel stored in device USM or a buffer",
                    localTags.contains(tag)        ? "never-written local memory or SLM"
                    : maskedLaneTags.contains(tag) ? "what a masked lane returned"
                                                   : "a never-written private variable");
    return;
  }
  std::vector<std::string> candidates = deviceTags.contains(tag) ? deviceCandidates(finding, tag)
                                        : localTags.contains(tag)
                                            ? localCandidates(tag, grid)
                                            : siteCandidates(tag, grid.kernel.code);
  if (const std::size_t count = candidates.size(); count > mostCandidatesNamed) {
    candidates.resize(mostCandidatesNamed);
    candidates.push_back(fmt::format("{} more", count - mostCandidatesNamed));
  }
  finding.origin = fmt::format("{}", fmt::join(candidates, ", or "));
}

} // namespace emu::uninitialised
