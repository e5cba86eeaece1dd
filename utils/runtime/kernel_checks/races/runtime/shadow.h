// Shadow memory: for each byte, the accesses that a later one might race with.
#pragma once

#include "kernel_checks/races/runtime/clock.h"
#include "kernel_checks/races/runtime/run.h"

#include <functional>
#include <map>
#include <unordered_map>

namespace emu::races {

/// One example stands for all the races of a pair of sites.
struct Race {
  Stamp first, second;
  std::uint64_t address;
  bool equalValues; ///< In each of them, both wrote and wrote the same.
};
/// By the two sites, the lower first.
using Races = std::map<std::pair<std::uint32_t, std::uint32_t>, Race>;

class Shadow {
public:
  Shadow(const Layout &layout, Space space);

  /// Holds one access of the run against what came before, and remembers it. A work-group's
  /// accesses have to come in the order of their times. `known` is the actor's clock, or null.
  void add(const Run &run, std::uint64_t address, std::uint64_t actor, const std::byte *value,
           const Clock *known);
  void prefetch(std::uint64_t address) const;
  /// Keeps the races.
  void clear();

  bool empty() const { return pages.empty(); }
  /// May say yes for a near miss.
  bool mayHold(const Range &range) const;
  void forEach(const std::function<void(Range, const Stamp &)> &visit) const;
  std::uint64_t bytes() const { return used; }

  Races races;

private:
  /// Up to these sizes each site's accesses are kept, so that every pair of sites that races is
  /// found. Beyond them an access gives way to a later one that races with all that it would.
  static constexpr std::uint64_t generousBytes = 64 << 20;
  static constexpr std::size_t generousPlanes = 16;

  /// Has room for one access in each granule of a page.
  struct Plane {
    std::unique_ptr<std::byte[]> stamps, values;
    /// In a large shadow a byte stands for each value. One in 255 pairs then passes for equal.
    bool hasDigests = false;
  };
  struct Member {
    std::uint32_t time;
    std::string value; ///< Empty unless it was kept.
  };
  /// For one site: each actor's last access.
  using Crowd = std::unordered_map<std::uint64_t, Member>;
  struct Page {
    unsigned granuleShift;
    std::vector<Plane> planes = {};
    /// By granule, then by site: the unordered accesses that two planes cannot stand for.
    std::unordered_map<std::uint32_t, std::map<std::uint32_t, Crowd>> crowds = {};
  };
  struct Access {
    Stamp stamp;
    const Site &site;
    std::uint32_t lastBarrier;
    const Clock *known;
  };

  Page &pageFor(std::uint64_t address, std::uint64_t size);
  void refine(Page &page, unsigned granuleShift);
  std::unique_ptr<std::byte[]> newStamps(unsigned granuleShift);
  std::uint64_t load(const Plane &plane, std::uint32_t granule) const {
    return layout.wideStamps ? reinterpret_cast<const std::uint64_t *>(plane.stamps.get())[granule]
                             : reinterpret_cast<const std::uint32_t *>(plane.stamps.get())[granule];
  }

  void store(Plane &plane, std::uint32_t granule, std::uint64_t stamp) const {
    if (layout.wideStamps)
      reinterpret_cast<std::uint64_t *>(plane.stamps.get())[granule] = stamp;
    else
      reinterpret_cast<std::uint32_t *>(plane.stamps.get())[granule] = stamp;
  }

  bool holdsValue(const Page &page, const Plane &plane, std::uint32_t offset,
                  const std::byte *value) const;
  void keepValue(const Page &page, Plane &plane, std::uint32_t offset, const std::byte *value);

  bool isOrdered(const Stamp &earlier, const Access &access) const;
  void addToGranule(Page &page, std::uint64_t address, const Access &access,
                    const std::byte *value);
  void meetCrowds(Page &page, std::uint32_t granule, std::uint64_t address, const Access &access,
                  std::string_view value);
  Plane *chooseRival(Page &page, std::uint32_t granule, const std::array<Plane *, 2> &rivals,
                     const Access &access, std::string_view value);
  void note(const Stamp &earlier, const Stamp &later, std::uint64_t address, bool equalValues);

  const Layout &layout;
  const Space space;
  const unsigned pageShift;
  const std::uint64_t pageBytes = std::uint64_t{1} << pageShift;
  /// Of the atomics of a kernel that needs clocks. In others it is taken to be the narrowest.
  Scope narrowestScope = layout.needsClocks ? Scope::Device : Scope::WorkItem;
  std::unordered_map<std::uint64_t, Page> pages;
  Page *lastPage = nullptr;
  std::uint64_t lastPageNumber = 0, used = 0, crowded = 0;
};

} // namespace emu::races
