// Holds a program's answer against the reference.
#pragma once

#include "selector/compare/program.h"
#include "selector/machine.h"

namespace selector {

struct Mismatch {
  /// "accepts", "refuses", "misses", "adds", "crashes", "hangs" or "garbles".
  std::string kind;
  std::string detail;
};

/// Nothing if the documents allow the answer.
std::optional<Mismatch> judge(std::string_view text, const Machine &machine, const Answer &answer);

} // namespace selector
