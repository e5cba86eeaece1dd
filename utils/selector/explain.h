// Selections and mistakes as people read them.
#pragma once

#include "selector/matcher.h"

namespace selector {

/// The message, the selector, and a mark under the bytes at fault.
std::string explain(std::string_view text, const SyntaxError &error);

/// Each device that is picked, each root device that is not, and what is left open.
std::string explain(const Selection &selection, const Machine &machine);

/// With `\xNN` for each byte that is not printable ASCII.
std::string printable(std::string_view text);

} // namespace selector
