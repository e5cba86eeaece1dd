// The inputs of one launch: each thread tries one pattern of masks and addresses.
#pragma once

#include "model.hpp"

#include <suite/random.hpp>

#include <cmath>
#include <numeric>
#include <vector>

constexpr int groupSize = 4;
constexpr int cellsPerThread = 2 * maxWidth;
constexpr int cellsPerGroup = groupSize * cellsPerThread;

/// What a thread reads and returns.
struct alignas(64) Lanes {
  Word operand[maxWidth], expected[maxWidth], returned[maxWidth];
  std::uint32_t offset[maxWidth];
  std::uint16_t active[maxWidth];
};

class Plan {
public:
  explicit Plan(const Variant &variant)
      : variant(variant), random(suite::seed() ^ std::hash<std::string>()(variant.name())) {
    addMasks();
    if (variant.isAtomic() || variant.op() == atomic_op::load)
      addSharedCells();
  }

  /// The index into `cells` of a lane's address.
  std::size_t cellOf(std::size_t thread, int lane) const {
    return threads[thread].offset[lane] / variant.element().bytes + origin(thread);
  }

  const Variant variant;
  /// Elements of memory, before the launch. Local memory holds one group's share.
  std::vector<Word> cells;
  std::vector<Lanes> threads;
  std::vector<std::string> patterns;

private:
  using Mask = std::uint32_t;
  static constexpr Mask all = ~Mask(0), even = 0x55555555;
  /// Far outside any allocation, and misaligned.
  static constexpr std::uint32_t wildOffset = 0x7ffffff1;

  void addMasks() {
    add("consecutive lanes", all, [](int lane) { return lane; });
    for (const bool wild : {false, true}) {
      const std::string suffix = wild ? ", wild masked addresses" : "";
      addScattered("all lanes" + suffix, all, wild);
      addScattered("no lane" + suffix, 0, wild);
      addScattered("even lanes" + suffix, even, wild);
      addScattered("odd lanes" + suffix, ~even, wild);
      for (int i = 0; i < 4; ++i)
        addScattered("random mask" + suffix, random.next(), wild);
    }
    for (int lane = 0; lane < variant.width; ++lane) {
      addScattered("only lane " + std::to_string(lane), Mask(1) << lane, false);
      addScattered("all but lane " + std::to_string(lane), ~(Mask(1) << lane), false);
    }
    // With few lanes, the patterns above try too few values.
    for (int lanes = 0; lanes < 128 || threads.size() % groupSize != 0; lanes += variant.width)
      addScattered("all lanes", all, false);
  }

  void addSharedCells() {
    for (int i = 0; i < groupSize / 2; ++i) {
      add("all lanes on one address", all, [](int) { return 1; });
      add("lanes on three addresses", random.next(), [&](int) { return random.below(3); });
    }
    // All the threads of two groups, or of one for local memory, share the first one's cells.
    for (int i = 0; i < (variant.isLocal() ? 1 : 2) * groupSize; ++i)
      add("threads on the same addresses", i % 2 ? all : random.next(),
          [&](int lane) { return lane - i * cellsPerThread; });
  }

  void addScattered(const std::string &pattern, Mask mask, bool wild) {
    int order[cellsPerThread];
    std::iota(order, order + cellsPerThread, 0);
    add(pattern, mask, [&](int lane) {
      std::swap(order[lane], order[lane + random.below(cellsPerThread - lane)]);
      return order[lane];
    });
    for (int lane = 0; wild && lane < variant.width; ++lane)
      if (!threads.back().active[lane])
        threads.back().offset[lane] = wildOffset;
  }

  /// `place(lane)` counts from the new thread's first cell.
  template <typename Place> void add(const std::string &pattern, Mask mask, Place place) {
    const std::size_t first = cells.size();
    for (int i = 0; i < cellsPerThread; ++i)
      cells.push_back(value());
    Lanes lanes{};
    for (int lane = 0; lane < variant.width; ++lane) {
      const std::size_t cell = first + place(lane);
      lanes.offset[lane] = (cell - origin(threads.size())) * variant.element().bytes;
      lanes.active[lane] = mask >> lane & 1;
      // A masked lane gets operands that would change its cell, if any can.
      const int tries = lanes.active[lane] ? 1 : 16;
      for (int i = 0; i < tries; ++i) {
        const Word operand = lanes.operand[lane] = value();
        const Word expected = lanes.expected[lane] = expectation(cells[cell]);
        if (updated(variant, cells[cell], operand, expected) != cells[cell])
          break;
      }
    }
    threads.push_back(lanes);
    patterns.push_back(pattern);
  }

  std::size_t origin(std::size_t thread) const {
    return variant.isLocal() ? thread / groupSize * cellsPerGroup : 0;
  }

  /// Half of them match. An integer that does not differs in one bit.
  Word expectation(Word current) {
    if (random.oneIn(2))
      return current;
    return variant.isFloatOperation()
               ? value()
               : current ^ Word(1) << random.below(8 * variant.element().bytes);
  }

  Word value() {
    const Element &element = variant.element();
    const Word bits = allBits(element), sign = signBit(element);
    if (variant.isFloatOperation()) {
      // No sum of these is rounded, even as half; and what NaN or -0 does here is not documented.
      const double magnitude = (1 + random.below(64)) / 2.0;
      return fromReal(element, random.oneIn(2) ? magnitude : -magnitude);
    }
    if (random.oneIn(2))
      return random.next() & bits;
    if (element.number == Number::Real) {
      const Word infinity = fromReal(element, INFINITY), payload = random.next() & (bits >> 8);
      // -0, a denormal, a signalling NaN, a quiet one.
      const Word special[] = {sign, 1, infinity | 1, infinity | infinity >> 1 | sign | payload};
      return random.pick(special);
    }
    // Where a sum wraps, changes sign or carries into the upper half.
    const Word lowerHalf = bits >> 4 * element.bytes;
    const Word edges[] = {0, 1, bits, sign, sign - 1, lowerHalf, lowerHalf + 1};
    return random.pick(edges);
  }

  suite::Random random;
};
