// Shortens a string while it keeps a property.
#pragma once

#include <functional>
#include <string>

namespace selector {

/// Ends when no run of words and marks can be cut out, no word shortened or replaced by `*`, and no
/// capital lowered. `holds` is asked about each string at most once.
std::string shrink(std::string text, const std::function<bool(const std::string &)> &holds);

} // namespace selector
