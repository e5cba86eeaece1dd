// Which finished commands are ordered before some point: a command's start, a signal or the host.
#pragma once

#include <bitset>
#include <cstdint>

namespace emu {

/// Commands are numbered as they finish. A clock holds a bit for each of the latest `window`, so
/// its cost is the same however many commands are unordered.
class CommandClock {
public:
  static constexpr std::size_t window = 1024;

  /// Those that have left the window count as ordered.
  bool includes(std::uint64_t command) const {
    return command < end && (end - command > window || bits[end - 1 - command]);
  }

  /// Whether it includes every command from `first` up to, but not, `last`, which is within a
  /// window of it. It may say no if it knows of later ones.
  bool includesAll(std::uint64_t first, std::uint64_t last) const {
    return end == last && (~bits << (window - (last - first))).none();
  }

  /// `command` is newer than any that the clock has.
  void add(std::uint64_t command) {
    advanceTo(command + 1);
    bits.set(0);
  }

  void join(const CommandClock &other) {
    advanceTo(other.end);
    bits |= other.bits << (end - other.end);
  }

private:
  void advanceTo(std::uint64_t newEnd) {
    if (newEnd <= end)
      return;
    bits <<= newEnd - end;
    end = newEnd;
  }

  std::bitset<window> bits; ///< Bit i stands for command `end - 1 - i`.
  std::uint64_t end = 0;
};

} // namespace emu
