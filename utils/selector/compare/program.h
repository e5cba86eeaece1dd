// Asks the program under comparison which devices it sees.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace selector {

using Command = std::vector<std::string>;

struct Answer {
  enum class Kind { Lists, Refuses, Crashes, Hangs } kind;
  /// Standard output.
  std::string listing;
};

/// Runs the command with ONEAPI_DEVICE_SELECTOR set to `selector`, or unset. Only then does its
/// standard error get through. Throws std::system_error if it cannot be started.
Answer ask(const Command &command, const std::optional<std::string> &selector, int seconds);

} // namespace selector
