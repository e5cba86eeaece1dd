// The families of checks that --checks chooses among.
#pragma once

#include <string_view>

namespace emu {

struct Checks {
  bool any() const { return memory || races || uninitialised || api; }
  bool operator==(const Checks &) const = default;

  bool memory = true;
  bool races = true;
  bool uninitialised = true;
  bool api = true;
};

inline constexpr Checks noChecks = {false, false, false, false};

/// Parses "memory,races", "all" or "none". Throws std::invalid_argument.
Checks parseChecks(std::string_view list);

} // namespace emu
