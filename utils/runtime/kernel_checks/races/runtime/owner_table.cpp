// Where strides show nothing, one flat table still clears most runs, far faster than the shadow.
#include "kernel_checks/races/runtime/examiner.h"

namespace emu::races {
namespace {

/// The table is worth clearing if it has no more than this many entries for each access.
constexpr std::uint64_t entriesPerAccess = 32;
constexpr std::uint64_t maxEntries = 64 << 20;
constexpr unsigned maxActorBits = 30;

/// Any other entry is an actor plus one, above a bit that says whether it wrote.
constexpr std::uint32_t untouched = 0, readBySeveral = ~1U;

} // namespace

bool OwnerTable::findsNoSharing(std::span<const Piece> pieces, const Range &hull,
                                const Layout &layout) {
  std::uint64_t sizes = 0, bytes = 0;
  for (const Piece &piece : pieces) {
    sizes |= piece.run->size;
    bytes += piece.rows * piece.run->width * piece.run->size;
  }
  const unsigned shift = std::countr_zero(sizes);
  const std::uint64_t count = ((hull.size() - 1) >> shift) + 1;
  if (layout.actorBits > maxActorBits ||
      count > std::min(maxEntries, entriesPerAccess * (bytes >> shift)))
    return false;
  entries.assign(count, untouched);

  // There is no branch on an entry, so that the processor can fetch many at once.
  std::uint64_t offsets = 0;
  bool shared = false;
  for (const Piece &piece : pieces) {
    const std::uint32_t wrote = writes(layout.site(piece.run->site).access());
    const std::uint64_t perAccess = piece.run->size >> shift;
    piece.forEachAccess([&](std::uint64_t address, std::uint64_t actor, const std::byte *) {
      offsets |= address - hull.begin;
      const std::uint32_t own = (actor + 1) << 1;
      for (std::uint32_t &entry : std::span(&entries[(address - hull.begin) >> shift], perAccess)) {
        const bool isOwn = (entry == untouched) | ((entry & ~1U) == own);
        shared |= (entry | wrote) & std::uint32_t{!isOwn};
        entry = isOwn ? entry | own | wrote : readBySeveral;
      }
    });
    if (shared)
      return false;
  }
  return std::countr_zero(offsets) >= static_cast<int>(shift);
}

} // namespace emu::races
