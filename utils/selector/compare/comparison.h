// The differential test: a program against the reference, on generated selectors.
#pragma once

#include "selector/compare/generator.h"
#include "selector/compare/program.h"
#include "suite/cases.hpp"

#include <thread>

namespace selector {

struct Comparison {
  Command program;
  /// Each starts the program on another machine. They share the batch.
  std::vector<Command> launchers;
  Batch batch;
  unsigned jobs = std::thread::hardware_concurrency();
  int timeoutSeconds = 60;
  /// Whether to start the program for each string, even if it could fork.
  bool afresh = false;
  /// Whether to print every mismatch, and not only the shrunk one of each kind.
  bool verbose = false;
};

/// One case for each family of strings. Throws if the program lists no device without a selector.
void compare(const Comparison &comparison, suite::Cases &cases);

} // namespace selector
