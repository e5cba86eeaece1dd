// The rules of shadow memory. shadow_pages.cpp has how it is stored.
#include "kernel_checks/races/runtime/shadow.h"

namespace emu::races {
namespace {

/// Beyond this many members of crowds, two stand for the rest, as they do without clocks.
constexpr std::uint64_t maxCrowded = 1 << 20;
/// Atomics that conflict only by their scope are held against this much of a crowd.
constexpr std::size_t crowdSample = 64;

/// Whether all that conflicts with the earlier access conflicts with the later one too.
/// `inEveryScope`: no atomic of the kernel has a scope that includes only one of the two.
bool subsumes(const Site &later, const Site &earlier, bool inEveryScope) {
  if (writes(earlier.access()) && !writes(later.access()))
    return false;
  return !isAtomic(later.access()) ||
         (isAtomic(earlier.access()) && later.scope >= earlier.scope && inEveryScope);
}

} // namespace

bool Shadow::isOrdered(const Stamp &earlier, const Access &access) const {
  const Stamp &later = access.stamp;
  const Scope common = layout.commonScope(earlier.actor, later.actor);
  if (common != Scope::Device &&
      (earlier.time < access.lastBarrier || earlier.time == layout.endOfTime))
    return true;
  // The lanes of one ESIMD scatter write in no order.
  if (common == Scope::WorkItem)
    return earlier.actor == later.actor || earlier.site != later.site ||
           earlier.time != later.time || access.site.kind != SiteKind::Write;
  if (!access.known)
    return common == Scope::SubGroup && earlier.time < later.time;
  const std::uint32_t known =
      std::max(access.known->at(Clock::itemKey(earlier.actor >> layout.laneBits))[space],
               access.known->at(Clock::groupKey(layout.groupOf(earlier.actor)))[space]);
  return earlier.time < known || known == layout.endOfTime;
}

void Shadow::note(const Stamp &earlier, const Stamp &later, std::uint64_t address,
                  bool equalValues) {
  const bool swapped = std::pair(later.site, later.actor) < std::pair(earlier.site, earlier.actor);
  const Race race{swapped ? later : earlier, swapped ? earlier : later, address, equalValues};
  Race &known = races.try_emplace({race.first.site, race.second.site}, race).first->second;
  if (known.equalValues && !equalValues)
    known = race;
}

void Shadow::meetCrowds(Page &page, std::uint32_t granule, std::uint64_t address,
                        const Access &access, std::string_view value) {
  const auto found = page.crowds.find(granule);
  if (found == page.crowds.end())
    return;
  for (auto &[siteIndex, crowd] : found->second) {
    const Site &site = layout.site(siteIndex);
    if (!conflict(site, access.site, space == Local ? Scope::WorkGroup : Scope::Device))
      continue;
    std::size_t budget = conflict(site, access.site, Scope::WorkItem) ? crowd.size() : crowdSample;
    for (auto member = crowd.begin(); member != crowd.end() && budget > 0; --budget) {
      const Stamp earlier{member->first, siteIndex, member->second.time};
      const Scope common = layout.commonScope(earlier.actor, access.stamp.actor);
      const bool ordered = isOrdered(earlier, access);
      if (!ordered && conflict(site, access.site, common))
        note(earlier, access.stamp, address, !value.empty() && value == member->second.value);
      // Each write would otherwise go through the whole crowd again.
      const bool leaves = access.site.kind == SiteKind::Write && crowd.size() > crowdSample;
      crowded -= leaves;
      member = leaves ? crowd.erase(member) : std::next(member);
    }
  }
}

/// Two unordered accesses of this site are there already. Without clocks, the two of the three that
/// are furthest apart race with all that the third would. Returns the plane to overwrite, if any.
Shadow::Plane *Shadow::chooseRival(Page &page, std::uint32_t granule,
                                   const std::array<Plane *, 2> &rivals, const Access &access,
                                   std::string_view value) {
  if (access.known && crowded < maxCrowded) {
    Crowd &crowd = page.crowds[granule][access.stamp.site];
    crowded +=
        crowd.insert_or_assign(access.stamp.actor, Member{access.stamp.time, std::string(value)})
            .second;
    return nullptr;
  }
  const std::uint64_t first = layout.unpack(load(*rivals[0], granule)).actor;
  const std::uint64_t second = layout.unpack(load(*rivals[1], granule)).actor;
  return layout.commonScope(first, access.stamp.actor) < layout.commonScope(first, second)
             ? rivals[1]
             : nullptr;
}

void Shadow::addToGranule(Page &page, std::uint64_t address, const Access &access,
                          const std::byte *value) {
  const std::uint32_t offset = address & (pageBytes - 1), granule = offset >> page.granuleShift;
  const bool thrifty = used > generousBytes || page.planes.size() > generousPlanes;
  Plane *vacant = nullptr;
  std::array<Plane *, 2> rivals = {};
  for (Plane &plane : page.planes) {
    if (const std::uint64_t bits = load(plane, granule)) {
      const Stamp earlier = layout.unpack(bits);
      const Site &site = layout.site(earlier.site);
      const Scope common = layout.commonScope(earlier.actor, access.stamp.actor);
      const bool sameSite = earlier.site == access.stamp.site;
      const bool conflicts = conflict(site, access.site, common);
      // Without clocks, whatever is still to come in the later one's scope follows the earlier too.
      const bool givesWay =
          (sameSite && !access.known) ||
          ((sameSite || thrifty) && subsumes(access.site, site, narrowestScope <= common));
      const bool ordered = (conflicts || givesWay) && isOrdered(earlier, access);
      if (conflicts && !ordered)
        note(earlier, access.stamp, address,
             value && keepsValues(site) && holdsValue(page, plane, offset, value));
      if (!ordered || !givesWay) {
        if (sameSite)
          rivals[rivals[0] != nullptr] = &plane;
        continue;
      }
      store(plane, granule, 0);
    }
    vacant = vacant ? vacant : &plane;
  }
  const std::string_view written(reinterpret_cast<const char *>(value),
                                 value ? 1 << page.granuleShift : 0);
  if (!page.crowds.empty())
    meetCrowds(page, granule, address, access, written);
  if (rivals[1] && !(vacant = chooseRival(page, granule, rivals, access, written)))
    return;
  if (!vacant)
    vacant = &page.planes.emplace_back(newStamps(page.granuleShift));
  store(*vacant, granule, layout.pack(access.stamp));
  if (value)
    keepValue(page, *vacant, offset, value);
}

void Shadow::add(const Run &run, std::uint64_t address, std::uint64_t actor, const std::byte *value,
                 const Clock *known) {
  const Access access{{actor, run.site, run.time}, layout.site(run.site), run.lastBarrier, known};
  for (std::uint64_t done = 0; done < run.size;) {
    const std::uint64_t part =
        std::min(run.size - done, pageBytes - ((address + done) & (pageBytes - 1)));
    Page &page = pageFor(address + done, part);
    for (const std::uint64_t end = done + part; done < end; done += 1 << page.granuleShift)
      addToGranule(page, address + done, access, value ? value + done : nullptr);
  }
}

} // namespace emu::races
