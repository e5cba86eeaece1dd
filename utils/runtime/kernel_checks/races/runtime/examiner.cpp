#include "kernel_checks/races/runtime/examiner.h"

#include <ranges>

namespace emu::races {
namespace {

/// Below this, a row takes less room and time in the shadow than as a piece of its own.
constexpr std::uint64_t leastRowBytes = 32;
/// A smaller shadow stays in the processor's cache.
constexpr std::uint64_t cachedBytes = 1 << 20;

bool isWorthSplitting(std::span<const Piece> pieces, const Range &hull) {
  std::uint64_t rows = 0;
  for (const Piece &piece : pieces) {
    if (piece.run->scattered)
      return false;
    rows += piece.rows;
  }
  return rows > pieces.size() && rows <= hull.size() / leastRowBytes + pieces.size();
}

} // namespace

/// Goes by the kinds of the accesses alone.
template <typename Runs, typename Projection>
bool Examiner::mayConflict(const Runs &runs, Projection run) {
  bool anyWrites = false, anyPlain = false;
  Scope narrowest = Scope::Device;
  for (const auto &element : runs) {
    const Site &site = layout.site(run(element).site);
    anyWrites |= writes(site.access());
    anyPlain |= !isAtomic(site.access());
    narrowest = std::max(narrowest, site.scope);
  }
  return anyWrites && (anyPlain || narrowest > (space == Local ? Scope::WorkGroup : Scope::Device));
}

/// Takes each cluster of overlapping pieces by itself.
void Examiner::sift(std::span<Piece> pieces, bool maySplit) {
  std::ranges::sort(pieces, {}, [](const Piece &piece) { return piece.hull.begin; });
  for (auto first = pieces.begin(), end = first; first != pieces.end(); first = end) {
    Range hull = first->hull;
    for (++end; end != pieces.end() && end->hull.begin < hull.end; ++end)
      hull.end = std::max(hull.end, end->hull.end);
    const std::span<Piece> cluster(first, end);
    const bool isKnown = !shadow.empty() && shadow.mayHold(hull);
    if (!isKnown && (!mayConflict(cluster, [](const Piece &piece) -> const Run & {
          return *piece.run;
        }) || haveOneOwnerPerByte(cluster, layout)))
      continue;
    if (!maySplit || !isWorthSplitting(cluster, hull)) {
      if (isKnown || !owners.findsNoSharing(cluster, hull, layout))
        suspects.insert(suspects.end(), first, end);
      continue;
    }
    // The tiles of a matrix interleave, but their rows do not.
    std::vector<Piece> rows;
    for (const Piece &piece : cluster)
      for (std::uint64_t row = 0; row < piece.rows; ++row)
        rows.push_back({piece.run->hull(row, 1), piece.run, row, 1});
    sift(rows, false);
  }
}

void Examiner::conclude(std::span<const Log> logs) {
  const auto runs = logs | std::views::transform(&Log::runs) | std::views::join;
  if (shadow.empty() && !mayConflict(runs, std::identity()))
    return;
  whole.clear();
  suspects.clear();
  for (const Run &run : runs)
    whole.push_back({run.hull(), &run, 0, run.rows});
  sift(whole, true);
  if (space == Global)
    owners = {};
  if (suspects.empty())
    return;
  // Within one time, the order of a log is that in which each work-item wrote its values.
  std::ranges::sort(suspects, {}, [](const Piece &piece) {
    return std::tuple(piece.run->time, piece.run, piece.firstRow);
  });
  for (const Piece &piece : suspects)
    addToShadow(piece, nullptr);
}

void Examiner::addToShadow(const Piece &piece, const Knowledge *knowledge) {
  const Run &run = *piece.run;
  const auto add = [&](std::uint64_t address, std::uint64_t actor, const std::byte *value) {
    shadow.add(run, address, actor, value, knowledge ? &knowledge->of(actor) : nullptr);
  };
  if (!run.scattered || shadow.bytes() < cachedBytes)
    return piece.forEachAccess(add);
  for (std::uint64_t row = piece.firstRow; row < piece.firstRow + piece.rows; ++row) {
    run.forEachInRow(row, [&](std::uint64_t address, auto...) { shadow.prefetch(address); });
    run.forEachInRow(row, add);
  }
}

void Examiner::absorb(Log &log, const Knowledge *knowledge) {
  if (!std::ranges::is_sorted(log.runs, {}, &Run::time))
    std::ranges::stable_sort(log.runs, {}, &Run::time);
  for (const Run &run : log.runs)
    addToShadow({{}, &run, 0, run.rows}, knowledge);
}

} // namespace emu::races
