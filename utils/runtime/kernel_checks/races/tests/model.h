// SYCL's memory model by brute force: a graph of every event, and every pair held against it.
#pragma once

#include "kernel_checks/races/runtime/layout.h"

#include <map>
#include <set>

namespace emu::races::model {

struct Event {
  enum Kind : std::uint8_t { Access, Fence, Other } kind;
  std::uint64_t item; ///< The actor without its lane.
  /// Events of other work-items that come before it, for each Space.
  std::array<std::vector<std::size_t>, 2> follows = {};

  Scope scope = Scope::Device;
  std::uint32_t order = semantics::relaxed;

  std::uint32_t site = 0;
  Space space = Global;
  Range bytes = {};
  bool atomicRead = false, atomicWrite = false;
  std::uint8_t value = 0;
  std::size_t scatter = 0; ///< Not zero: the same for the lanes of one ESIMD store.
};

/// For each pair of sites that race, whether both always wrote the same value.
using Verdict = std::map<std::pair<std::uint32_t, std::uint32_t>, bool>;

class Execution {
public:
  explicit Execution(const Layout &layout) : layout(layout) {}

  /// In the order in which they happened.
  std::vector<Event> events;

  Verdict races() const {
    Verdict verdict;
    for (const Space space : spaces) {
      const std::vector<std::set<std::size_t>> before = happensBefore(space);
      for (std::size_t b = 0; b < events.size(); ++b)
        for (std::size_t a = 0; a < b; ++a)
          if (const Event &x = events[a], &y = events[b];
              x.space == space && conflict(x, y) &&
              (!before[b].contains(a) || (x.scatter && x.scatter == y.scatter)))
            verdict.try_emplace(std::minmax(x.site, y.site), true).first->second &=
                layout.site(x.site).kind == SiteKind::Write &&
                layout.site(y.site).kind == SiteKind::Write && x.value == y.value;
    }
    return verdict;
  }

private:
  bool includes(Scope scope, const Event &a, const Event &b) const {
    const auto same = [&](std::uint64_t size) { return a.item / size == b.item / size; };
    const std::uint64_t groupSize = std::bit_ceil(layout.itemsInGroup());
    return scope == Scope::WorkItem    ? same(1)
           : scope == Scope::SubGroup  ? same(groupSize) && same(layout.subGroupSize)
           : scope == Scope::WorkGroup ? same(groupSize)
                                       : true;
  }

  bool shareMemory(const Event &a, const Event &b) const {
    return a.kind == Event::Access && b.kind == Event::Access && a.space == b.space &&
           a.bytes.overlaps(b.bytes) && (a.space == Global || includes(Scope::WorkGroup, a, b));
  }

  bool conflict(const Event &a, const Event &b) const {
    const AccessKind x = layout.site(a.site).access(), y = layout.site(b.site).access();
    return shareMemory(a, b) && (writes(x) || writes(y)) &&
           !(isAtomic(x) && isAtomic(y) && includes(a.scope, a, b) && includes(b.scope, a, b));
  }

  /// The writes whose release sequences the read takes its value from.
  std::vector<std::size_t> sourcesOf(std::size_t read) const {
    std::vector<std::size_t> sources;
    for (std::size_t w = read; w-- > 0;)
      if (events[w].atomicWrite && shareMemory(events[w], events[read])) {
        sources.push_back(w);
        if (!events[w].atomicRead)
          break;
      }
    return sources;
  }

  /// The releases that an acquire synchronises with.
  std::vector<std::size_t> releasesFor(std::size_t acquire) const {
    const auto standsFor = [&](std::size_t operation, std::size_t atomic) {
      return operation == atomic || (events[operation].kind == Event::Fence &&
                                     events[operation].item == events[atomic].item);
    };
    std::vector<std::size_t> releases;
    for (std::size_t read = 0; read <= acquire; ++read)
      if (events[read].atomicRead && standsFor(acquire, read))
        for (const std::size_t write : sourcesOf(read))
          for (std::size_t release = 0; release <= write; ++release)
            if (standsFor(release, write) && (events[release].order & semantics::releasing) &&
                std::ranges::all_of(std::array{release, write, read, acquire}, [&](std::size_t e) {
                  return includes(events[e].scope, events[write], events[read]);
                }))
              releases.push_back(release);
    return releases;
  }

  std::vector<std::set<std::size_t>> happensBefore(Space space) const {
    std::vector<std::set<std::size_t>> before(events.size());
    std::map<std::uint64_t, std::size_t> lastOf;
    for (std::size_t e = 0; e < events.size(); ++e) {
      std::vector<std::size_t> edges = events[e].follows[space];
      if (lastOf.contains(events[e].item))
        edges.push_back(lastOf[events[e].item]);
      lastOf[events[e].item] = e;
      if (events[e].order & semantics::acquiring)
        std::ranges::copy(releasesFor(e), std::back_inserter(edges));
      for (const std::size_t earlier : edges)
        if (before[e].insert(earlier).second)
          before[e].insert(before[earlier].begin(), before[earlier].end());
    }
    return before;
  }

  const Layout &layout;
};

} // namespace emu::races::model
