#include "kernel_checks/races/runtime/layout.h"

#include "engines/common/compiled_program.h"

namespace emu::races {
namespace {

std::array<std::uint64_t, 3> coordinates(std::uint64_t index, const Extent &extent) {
  return {index % extent[0], index / extent[0] % extent[1], index / extent[0] / extent[1]};
}

const char *verbOf(const Site &site) {
  constexpr std::array verbs{"read", "write", "atomic read", "atomic write"};
  return site.updates ? "read and write" : verbs[static_cast<std::size_t>(site.access())];
}

} // namespace

void Layout::complete() {
  laneBits = esimd ? esimdLaneBits : 0;
  groupShift = std::bit_width(itemsInGroup() - 1) + laneBits;
  siteBits = std::bit_width(sites->size());
  // No launch that is larger could ever end.
  actorBits =
      std::min<unsigned>(std::bit_width(volume(groupCount) - 1) + groupShift, 62 - siteBits);
  endOfTime = (std::uint64_t{1} << std::min(64 - actorBits - siteBits, 32U)) - 1;
  wideStamps = hasSyncs || actorBits + siteBits > 32;
}

FindingAccess Layout::describe(std::uint32_t index, std::uint64_t actor) const {
  const Site &place = site(index);
  FindingAccess access{.what = verbOf(place),
                       .kernel = kernel,
                       .workItem = coordinates(localIndexOf(actor), groupSize),
                       .workGroup = coordinates(groupOf(actor), groupCount),
                       .sourceLine = place.line,
                       .instruction = index,
                       .frames = place.frames,
                       .stopAt = stopAt};
  if (place.bytes > 0)
    access.what = std::to_string(place.bytes) + "-byte " + access.what;
  for (std::size_t d = 0; d < groupSize.size(); ++d)
    (*access.workItem)[d] += (*access.workGroup)[d] * groupSize[d] + globalOffset[d];
  if (const std::uint32_t lane = actor % (1U << laneBits))
    access.lane = lane - 1;
  return access;
}

} // namespace emu::races
