// In most kernels actor a touches only the `stride` bytes at `start + a * stride`, and perhaps
// those that lie whole periods further on, as in a grid-stride loop.
#include "kernel_checks/races/runtime/examiner.h"

#include <numeric>

namespace emu::races {
namespace {

/// Keeps each product below within 64 bits.
constexpr std::int64_t maxFactor = std::int64_t{1} << 30;

/// A piece, with addresses and actors counted from those of the first.
struct Lattice {
  std::int64_t address, actor; ///< Of its first row's first lane.
  std::int64_t lanes, rows;    ///< How many follow the first.
  std::int64_t laneStride, addressStep, actorStep, size;
};

class Lattices {
public:
  Lattices(std::span<const Piece> pieces, const Layout &layout) : pieces(pieces) {
    // An ESIMD thread that moves whole blocks is one actor.
    const auto hasLanes = [&](const Piece &piece) {
      return (piece.run->actor | piece.run->actorStep) % (1U << layout.laneBits) != 0;
    };
    actorShift = std::ranges::any_of(pieces, hasLanes) ? 0 : layout.laneBits;
  }

  template <typename Visit> void forEach(Visit visit) const {
    const Run &origin = *pieces.front().run;
    for (const auto &[hull, run, firstRow, rows] : pieces) {
      const std::int64_t lane = run->firstLane();
      const std::uint64_t address =
          run->address + firstRow * run->addressStep + lane * run->laneStride;
      const std::uint64_t actor = run->actor + firstRow * run->actorStep + lane;
      visit(Lattice{std::int64_t(address - origin.address),
                    std::int64_t(actor - origin.actor) >> actorShift, run->lastLane() - lane,
                    std::int64_t(rows - 1), run->laneStride, run->addressStep,
                    run->actorStep >> actorShift, std::int64_t(run->size)});
    }
  }

private:
  std::span<const Piece> pieces;
  unsigned actorShift;
};

/// The least and the greatest of the values at the corners of lattices.
struct Extremes {
  void add(std::int64_t corner, std::int64_t across, std::int64_t down, std::int64_t size) {
    least = std::min(least,
                     corner + std::min<std::int64_t>(across, 0) + std::min<std::int64_t>(down, 0));
    end = std::max(end, corner + std::max<std::int64_t>(across, 0) +
                            std::max<std::int64_t>(down, 0) + size);
  }
  std::int64_t length() const { return end - least; }

  std::int64_t least = INT64_MAX, end = INT64_MIN;
};

} // namespace

bool haveOneOwnerPerByte(std::span<const Piece> pieces, const Layout &layout) {
  if (std::ranges::any_of(pieces, [](const Piece &piece) { return piece.run->scattered; }))
    return false;
  const Lattices lattices(pieces, layout);
  Extremes actors;
  std::int64_t stride = 0;
  lattices.forEach([&](const Lattice &l) {
    actors.add(l.actor, l.lanes, l.rows * l.actorStep, 1);
    if (stride == 0 && l.lanes > 0)
      stride = l.laneStride;
    else if (stride == 0 && l.rows > 0 && l.actorStep != 0)
      stride = l.addressStep / l.actorStep;
  });
  if (actors.length() == 1)
    return true;
  if (stride == 0 || std::abs(stride) > maxFactor || actors.end > maxFactor ||
      actors.least < -maxFactor)
    return false;

  // What is left of an address, once its actor's place is taken off, has to stay within a stride.
  const std::int64_t sweep = actors.length() * std::abs(stride);
  std::optional<std::int64_t> start;
  std::int64_t loopPeriod = 0, sitePeriod = 0;
  lattices.forEach([&](const Lattice &l) {
    start = start.value_or(l.address - l.actor * stride);
    if (const std::int64_t drift = l.addressStep - l.actorStep * stride;
        l.rows > 0 && std::abs(drift) >= sweep)
      loopPeriod = std::gcd(loopPeriod, drift);
    if (const std::int64_t rest = l.address - l.actor * stride - *start; std::abs(rest) >= sweep)
      sitePeriod = std::gcd(sitePeriod, rest);
  });
  const std::int64_t period =
      std::gcd(loopPeriod, sitePeriod) >= sweep ? std::gcd(loopPeriod, sitePeriod) : loopPeriod;
  const auto reduced = [&](std::int64_t distance) {
    return period >= sweep && std::abs(distance) >= sweep ? distance % period : distance;
  };
  Extremes rests;
  lattices.forEach([&](const Lattice &l) {
    rests.add(reduced(l.address - l.actor * stride - *start), l.lanes * (l.laneStride - stride),
              l.rows * reduced(l.addressStep - l.actorStep * stride), l.size);
  });
  return rests.length() <= std::abs(stride);
}

} // namespace emu::races
