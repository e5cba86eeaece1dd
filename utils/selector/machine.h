// The devices that a selector chooses from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace selector {

struct Device {
  std::string backend, type, name;
  /// The root device's index within its backend, then that of each level below it.
  std::vector<std::uint64_t> path;

  /// The selector that names this device alone, such as "level_zero:1.0".
  [[nodiscard]] std::string address() const;
};

/// Root devices, each followed by its sub-devices.
using Machine = std::vector<Device>;

/// Reads one device a line, as "BACKEND TYPE NAME". A sub-device follows its parent, indented by
/// two more spaces. Throws std::invalid_argument.
Machine readMachine(std::string_view listing);

} // namespace selector
