// What a call of a memory function should do, in scalar C++, and the inputs that it gets.
#pragma once

#include <suite/cases.hpp>
#include <suite/random.hpp>

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

using T = std::uint32_t;
constexpr int N = 8;
/// As a surface, memory is 16 rows of 16 cells.
constexpr int cellCount = 256, cellsPerRow = 16, tileWidth = 4;

enum Action { Load, Store, Prefetch, Increment, Add, CompareExchange };

/// Which of the inputs a call takes, and how its elements lie.
enum Form : unsigned {
  Plain = 0,
  Offsets = 1 << 0,     ///< Each lane adds its own offset.
  At = 1 << 1,          ///< All lanes add one.
  Masked = 1 << 2,      ///< A call with one lane takes the mask of lane 0.
  PassThrough = 1 << 3, ///< Masked lanes return `x`.
  OneLane = 1 << 4,
  Pairs = 1 << 5,  ///< Two elements a lane. All first elements come before the second ones.
  Pixels = 1 << 6, ///< Four, likewise.
  Eight = 1 << 7,
  Rows = 1 << 8,   ///< Sixteen, in rows of a surface.
  Packed = 1 << 9, ///< Active lanes take consecutive cells.
  Block = OneLane | Eight,
  Tile = OneLane | Rows | At,
};

/// What the kernel reads and returns.
struct alignas(64) Inputs {
  T x[4 * N], expected[N], offsets[N], returned[4 * N];
  std::uint16_t mask[N];
  std::uint32_t at;
};

struct Model {
  Action action;
  unsigned form;

  /// Seeded, but for the mask, which is the other way round in the `second` run.
  Inputs inputs(const std::vector<T> &cells, suite::Random &random, bool second) const {
    Inputs in{};
    in.at = second ? 80 : 160;
    int slots[2 * N];
    std::iota(slots, slots + 2 * N, 0);
    for (int lane = 0; lane < N; ++lane) {
      std::swap(slots[lane], slots[lane + random.below(2 * N - lane)]);
      in.offsets[lane] = 32 * slots[lane];
      in.mask[lane] = (0b10110010 >> lane & 1) != second;
    }
    for (T &value : in.x)
      value = random.next();
    for (int lane = 0; lane < N; ++lane)
      in.expected[lane] = cells[cellOf(in, lane, 0)] ^ (lane % 3 == 2);
    return in;
  }

  /// Applies the call to `cells`, and checks what it returned.
  void apply(suite::Case &c, const Inputs &in, std::vector<T> &cells) const {
    const int lanes = form & OneLane ? 1 : N;
    const int perLane = form & Rows     ? 16
                        : form & Eight  ? 8
                        : form & Pixels ? 4
                        : form & Pairs  ? 2
                                        : 1;
    // Lanes of an atomic that share an address may take their turns in any order.
    const bool returnsOld = action == Load || (action > Prefetch && form & (Offsets | OneLane));
    for (int i = 0; i < lanes * perLane; ++i) {
      const int lane = i % lanes;
      const bool active = !(form & Masked) || in.mask[lane];
      T &cell = cells[cellOf(in, lane, i / lanes)];
      if (active ? returnsOld : form & PassThrough)
        c.equal((active ? "returned, element " : "passed through, element ") + std::to_string(i),
                suite::Bits{in.returned[i]}, suite::Bits{active ? cell : in.x[i]});
      if (active)
        cell = updated(cell, in.x[i], in.expected[lane]);
    }
  }

private:
  int cellOf(const Inputs &in, int lane, int element) const {
    return (form & Offsets ? in.offsets[lane] / 4 : 0) + (form & At ? in.at / 4 : 0) +
           (form & Packed ? std::accumulate(in.mask, in.mask + lane, 0) : 0) +
           (form & Rows ? element / tileWidth * cellsPerRow + element % tileWidth : element);
  }

  T updated(T old, T x, T expected) const {
    return action == Store || (action == CompareExchange && old == expected) ? x
           : action == Increment                                             ? old + 1
           : action == Add                                                   ? old + x
                                                                             : old;
  }
};
