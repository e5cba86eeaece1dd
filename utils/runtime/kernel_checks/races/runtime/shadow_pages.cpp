#include "kernel_checks/races/runtime/shadow.h"

namespace emu::races {
namespace {

constexpr unsigned maxGranuleShift = 6;

/// Large launches get large pages, so that the table of pages stays in the processor's cache.
unsigned pageShiftFor(const Layout &layout, Space space) {
  constexpr unsigned least = 12, most = 18, actorsPerPageShift = 8;
  return space == Local ? least
                        : std::clamp(layout.actorBits - layout.laneBits, least + actorsPerPageShift,
                                     most + actorsPerPageShift) -
                              actorsPerPageShift;
}

/// Never zero, which stands for a value that is not known.
std::byte digestOf(const std::byte *value, std::size_t bytes) {
  const std::string_view text(reinterpret_cast<const char *>(value), bytes);
  return static_cast<std::byte>(1 + std::hash<std::string_view>()(text) % 255);
}

} // namespace

Shadow::Shadow(const Layout &layout, Space space)
    : layout(layout), space(space), pageShift(pageShiftFor(layout, space)) {
  if (layout.needsClocks)
    for (const Site &site : *layout.sites)
      narrowestScope = std::max(narrowestScope, site.scope);
}

std::unique_ptr<std::byte[]> Shadow::newStamps(unsigned granuleShift) {
  const std::uint64_t bytes = (pageBytes >> granuleShift) * (layout.wideStamps ? 8 : 4);
  used += bytes;
  return std::make_unique<std::byte[]>(bytes);
}

void Shadow::refine(Page &page, unsigned granuleShift) {
  const unsigned finer = std::exchange(page.granuleShift, granuleShift) - granuleShift;
  for (Plane &plane : page.planes) {
    const Plane coarse{std::exchange(plane.stamps, newStamps(granuleShift)), nullptr};
    for (std::uint32_t granule = 0; granule < pageBytes >> granuleShift; ++granule)
      store(plane, granule, load(coarse, granule >> finer));
    if (plane.hasDigests)
      plane.values = std::make_unique<std::byte[]>(pageBytes >> granuleShift);
  }
  for (const auto &[granule, crowds] : std::exchange(page.crowds, {}))
    for (std::uint32_t part = 0; part < 1U << finer; ++part)
      for (auto &[site, crowd] : page.crowds[(granule << finer) + part] = crowds)
        for (auto &[actor, member] : crowd)
          if (!member.value.empty())
            member.value = member.value.substr(part << granuleShift, 1 << granuleShift);
}

/// Its granules are small enough for the range to be whole ones.
Shadow::Page &Shadow::pageFor(std::uint64_t address, std::uint64_t size) {
  const unsigned shift = std::countr_zero(address | size | 1 << maxGranuleShift);
  if (!lastPage || lastPageNumber != address >> pageShift) {
    lastPageNumber = address >> pageShift;
    lastPage = &pages.try_emplace(lastPageNumber, shift).first->second;
  }
  if (shift < lastPage->granuleShift)
    refine(*lastPage, shift);
  return *lastPage;
}

bool Shadow::holdsValue(const Page &page, const Plane &plane, std::uint32_t offset,
                        const std::byte *value) const {
  const std::size_t bytes = std::size_t{1} << page.granuleShift;
  if (!plane.hasDigests)
    return std::memcmp(&plane.values[offset], value, bytes) == 0;
  const std::byte digest = plane.values[offset >> page.granuleShift];
  return digest == std::byte{} || digest == digestOf(value, bytes);
}

void Shadow::keepValue(const Page &page, Plane &plane, std::uint32_t offset,
                       const std::byte *value) {
  if (!plane.values) {
    plane.hasDigests = used > generousBytes && page.granuleShift > 0;
    const std::uint64_t size = pageBytes >> (plane.hasDigests ? page.granuleShift : 0);
    plane.values = std::make_unique_for_overwrite<std::byte[]>(size);
    used += size;
  }
  const std::size_t bytes = std::size_t{1} << page.granuleShift;
  if (plane.hasDigests)
    plane.values[offset >> page.granuleShift] = digestOf(value, bytes);
  else
    std::memcpy(&plane.values[offset], value, bytes);
}

void Shadow::prefetch(std::uint64_t address) const {
  const auto page = pages.find(address >> pageShift);
  if (page == pages.end())
    return;
  const std::uint64_t offset = address & (pageBytes - 1);
  const std::uint64_t granule = offset >> page->second.granuleShift;
  for (const Plane &plane : page->second.planes) {
    __builtin_prefetch(&plane.stamps[granule * (layout.wideStamps ? 8 : 4)]);
    if (plane.values)
      __builtin_prefetch(&plane.values[plane.hasDigests ? granule : offset]);
  }
}

void Shadow::clear() {
  if (empty())
    return;
  pages.clear();
  lastPage = nullptr;
  used = crowded = 0;
}

bool Shadow::mayHold(const Range &range) const {
  const std::uint64_t first = range.begin >> pageShift, last = (range.end - 1) >> pageShift;
  if (last - first >= pages.size())
    return std::ranges::any_of(
        pages, [&](const auto &page) { return page.first - first <= last - first; });
  for (std::uint64_t number = first; number <= last; ++number)
    if (pages.contains(number))
      return true;
  return false;
}

void Shadow::forEach(const std::function<void(Range, const Stamp &)> &visit) const {
  for (const auto &[number, page] : pages)
    for (const Plane &plane : page.planes)
      for (std::uint32_t granule = 0; granule < pageBytes >> page.granuleShift; ++granule)
        if (const std::uint64_t bits = load(plane, granule)) {
          const std::uint64_t begin = (number << pageShift) + (granule << page.granuleShift);
          visit({begin, begin + (1 << page.granuleShift)}, layout.unpack(bits));
        }
}

} // namespace emu::races
