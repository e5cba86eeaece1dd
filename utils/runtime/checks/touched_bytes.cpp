#include "checks/touched_bytes.h"

#include <fmt/format.h>

#include <algorithm>

namespace emu {
namespace {

/// Walks both lists by beginning. Each interval meets the one of the other list, so far, that
/// reaches furthest. False once `meet` is.
template <typename Intervals, typename Meet>
bool sweep(const Intervals &mine, const Intervals &theirs, Meet meet) {
  const typename Intervals::value_type *myLongest = nullptr, *theirLongest = nullptr;
  auto my = mine.begin(), their = theirs.begin();
  while (my != mine.end() || their != theirs.end()) {
    const bool isMine = their == theirs.end() || (my != mine.end() && my->begin <= their->begin);
    const auto &next = isMine ? *my++ : *their++;
    auto &longest = isMine ? myLongest : theirLongest;
    const auto *facing = isMine ? theirLongest : myLongest;
    if (!longest || next.end > longest->end)
      longest = &next;
    if (facing && facing->end > next.begin) {
      if (!(isMine ? meet(next, *facing) : meet(*facing, next)))
        return false;
    } else if (isMine ? their == theirs.end() : my == mine.end()) {
      break;
    }
  }
  return true;
}

} // namespace

void TouchedBytes::sortOnce() {
  if (std::exchange(sorted, true))
    return;
  std::size_t index = 0;
  const auto add = [&](std::uint64_t begin, std::uint64_t end, AccessKind kind) {
    const auto addPart = [&](std::uint64_t first, std::uint64_t last, std::uint64_t shift) {
      byKind[std::size_t(kind)].push_back({first + shift, last + shift, shift, index});
      lowest = std::min(lowest, first + shift);
      highest = std::max(highest, last + shift);
    };
    if (pageTable)
      pageTable->forEachPart(begin, end, addPart);
    else if (begin != end)
      addPart(begin, end, 0);
  };
  for (const MemoryRange &range : named) {
    range.forEachRow([&](std::uint32_t y, std::uint32_t z) {
      add(range.rowAt(y, z), range.rowAt(y, z) + range.width, range.kind);
    });
    ++index;
  }
  if (ofKernel)
    for (const TouchedRange &range : ofKernel->ranges()) {
      add(range.begin, range.end, range.kind);
      ++index;
    }
  for (std::vector<Interval> &intervals : byKind)
    std::ranges::sort(intervals, {}, &Interval::begin);
}

void TouchedBytes::forEachClash(TouchedBytes &other, bool (*matter)(AccessKind, AccessKind),
                                const std::function<bool(const Clash &)> &found) {
  sortOnce();
  other.sortOnce();
  if (lowest >= other.highest || other.lowest >= highest)
    return;
  const auto meet = [&](const Interval &mine, const Interval &theirs) {
    const std::uint64_t first = std::max(mine.begin, theirs.begin);
    return found({mine.range, theirs.range, first - mine.shift, first - theirs.shift});
  };
  for (std::size_t my = 0; my < byKind.size(); ++my)
    for (std::size_t their = 0; their < byKind.size(); ++their)
      if (!byKind[my].empty() && !other.byKind[their].empty() &&
          matter(AccessKind(my), AccessKind(their)) &&
          !sweep(byKind[my], other.byKind[their], meet))
        return;
}

FindingAccess TouchedBytes::accessAt(std::size_t index, std::uint64_t address) const {
  if (index >= named.size())
    return ofKernel->accessAt(index - named.size(), address);
  const MemoryRange &range = named[index];
  return {.what = fmt::format("{}-byte {} of {}", range.width * range.height * range.depth,
                              writes(range.kind) ? "write" : "read", range.what),
          // Commands have no source lines, so each role in each kind of command is one place.
          .instruction = std::uint32_t(std::hash<std::string_view>()(range.what))};
}

} // namespace emu
