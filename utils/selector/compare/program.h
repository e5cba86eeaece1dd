// Asks the program under comparison which devices it sees.
#pragma once

#include "selector/compare/child.h"

#include <optional>
#include <string>

namespace selector {

struct Answer {
  enum class Kind { Lists, Refuses, Crashes, Hangs } kind;
  /// Standard output.
  std::string listing;
};

/// Runs the command with ONEAPI_DEVICE_SELECTOR set to `selector`, or unset. Only then does its
/// standard error get through. Throws std::system_error if it cannot be started.
Answer ask(const Command &command, const std::optional<std::string> &selector, int seconds);

/// The shared libraries that the command loads while no selector is set, each before a colon.
std::string librariesOf(const Command &command, int seconds);

/// `status` is a wait status.
Answer answerOf(std::string listing, int status);

} // namespace selector
