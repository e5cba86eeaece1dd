// A vector clock that is cheap to copy, and to join with one that shares most of its history.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

namespace emu::races {

/// An immutable Patricia trie, from a work-item or a work-group to a time for each Space. What it
/// did before that time is known to have happened.
class Clock {
public:
  using Times = std::array<std::uint32_t, 2>;

  static constexpr std::uint64_t itemKey(std::uint64_t item) { return item; }
  static constexpr std::uint64_t groupKey(std::uint64_t group) { return group | 1ULL << 63; }

  Clock() = default;
  Clock(std::uint64_t key, Times times);

  bool empty() const { return !root; }
  bool isCopyOf(const Clock &other) const { return root == other.root; }
  /// Zeros for a key that it lacks.
  Times at(std::uint64_t key) const;
  void join(const Clock &other);

  struct Node;

private:
  std::shared_ptr<const Node> root;
};

} // namespace emu::races
