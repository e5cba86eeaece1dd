// Many accesses of one instruction, in few words.
#pragma once

#include "kernel_checks/races/runtime/layout.h"

#include <cstring>

namespace emu::races {

/// A row is what the lanes of one thread did at once. In a strided run, lane l of row r has the
/// address `address + r * addressStep + l * laneStride` and the actor `actor + r * actorStep + l`.
struct Run {
  std::uint64_t address = 0, actor = 0;
  std::int64_t addressStep = 0, actorStep = 0, laneStride = 0;
  std::uint64_t rows = 1;
  std::uint64_t size = 0; ///< Of each access.
  const std::byte *records = nullptr;
  std::uint32_t site = 0, lanes = 1;
  std::uint32_t time = 0;
  std::uint32_t lastBarrier = 0; ///< All that the work-group did before this time is ordered.
  std::uint8_t width = 1;
  bool scattered = false, hasValues = false;

  std::uint64_t recordBytes() const {
    return (scattered ? scatterBytes(width) : 0) + (hasValues ? width * size : 0);
  }
  int firstLane() const { return std::countr_zero(lanes); }
  int lastLane() const { return std::bit_width(lanes) - 1; }

  /// Calls `visit(address, actor, value)` for each access of a row. The value may be null.
  template <typename Visit> void forEachInRow(std::uint64_t row, Visit &&visit) const {
    const std::byte *record = records + row * recordBytes();
    const std::byte *values = record + (scattered ? scatterBytes(width) : 0);
    ScatterHeader header{0, lanes};
    if (scattered)
      std::memcpy(&header, record, sizeof header);
    for (std::uint32_t rest = header.lanes; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      std::uint32_t offset = 0;
      if (scattered)
        std::memcpy(&offset, record + scatterBytes(lane), sizeof offset);
      visit(address + row * addressStep + lane * laneStride + offset,
            actor + row * actorStep + header.actor + lane,
            hasValues ? values + lane * size : nullptr);
    }
  }

  template <typename Visit> void forEachAccess(Visit &&visit) const {
    // A loop that polls repeats one row.
    const bool repeats = !scattered && !hasValues && addressStep == 0 && actorStep == 0;
    for (std::uint64_t row = 0; row < (repeats ? 1 : rows); ++row)
      forEachInRow(row, visit);
  }

  /// From the lowest byte that these rows touch to the highest.
  Range hull(std::uint64_t firstRow, std::uint64_t count) const {
    if (scattered) {
      Range all{~std::uint64_t{0}, 0};
      for (std::uint64_t row = firstRow; row < firstRow + count; ++row)
        forEachInRow(row, [&](std::uint64_t at, std::uint64_t, const std::byte *) {
          all = {std::min(all.begin, at), std::max(all.end, at + size)};
        });
      return all;
    }
    const std::uint64_t corner = address + firstRow * addressStep + firstLane() * laneStride;
    const std::int64_t across = (lastLane() - firstLane()) * laneStride;
    const std::int64_t down = (count - 1) * addressStep;
    return {corner + std::min<std::int64_t>(across, 0) + std::min<std::int64_t>(down, 0),
            corner + std::max<std::int64_t>(across, 0) + std::max<std::int64_t>(down, 0) + size};
  }
  Range hull() const { return hull(0, rows); }

  /// Calls `visit(range)` with exactly the bytes that it touches, in long pieces where it can.
  template <typename Visit> void forEachRange(Visit &&visit) const {
    const bool adjacentLanes = std::popcount(lanes) == lastLane() - firstLane() + 1;
    if (scattered || !adjacentLanes || std::uint64_t(std::abs(laneStride)) > size)
      forEachAccess(
          [&](std::uint64_t at, std::uint64_t, const std::byte *) { visit(Range{at, at + size}); });
    else if (std::uint64_t(std::abs(addressStep)) <= hull(0, 1).size())
      visit(hull());
    else
      for (std::uint64_t row = 0; row < rows; ++row)
        visit(hull(row, 1));
  }
};

} // namespace emu::races
