// Decides which runs have to go through shadow memory.
#pragma once

#include "kernel_checks/races/runtime/knowledge.h"
#include "kernel_checks/races/runtime/log.h"
#include "kernel_checks/races/runtime/shadow.h"

#include <span>

namespace emu::races {

struct Piece {
  Range hull;
  const Run *run;
  std::uint64_t firstRow, rows;

  /// A piece is one row or a whole run.
  template <typename Visit> void forEachAccess(Visit &&visit) const {
    if (rows == 1)
      run->forEachInRow(firstRow, visit);
    else
      run->forEachAccess(visit);
  }
};

/// Whether the pieces' strides show that no two actors touch the same byte.
bool haveOneOwnerPerByte(std::span<const Piece> pieces, const Layout &layout);

class OwnerTable {
public:
  /// True only if each byte that the pieces write is touched by one actor alone.
  bool findsNoSharing(std::span<const Piece> pieces, const Range &hull, const Layout &layout);

private:
  std::vector<std::uint32_t> entries;
};

class Examiner {
public:
  Examiner(const Layout &layout, Space space)
      : shadow(layout, space), layout(layout), space(space) {}

  /// For logs that more will follow: all their runs go into the shadow.
  void absorb(Log &log, const Knowledge *knowledge);
  /// For the last logs, in a kernel that needs no clocks: only those runs do that might race.
  void conclude(std::span<const Log> logs);

  Shadow shadow;

private:
  template <typename Runs, typename Projection> bool mayConflict(const Runs &runs, Projection run);
  void addToShadow(const Piece &piece, const Knowledge *knowledge);
  void sift(std::span<Piece> pieces, bool maySplit);

  const Layout &layout;
  const Space space;
  std::vector<Piece> whole, suspects;
  OwnerTable owners;
};

} // namespace emu::races
