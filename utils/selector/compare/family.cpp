#include "selector/compare/family.h"

#include "selector/syntax.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace selector {
namespace {

bool onlyWhitespaceIsWrong(std::string_view text) {
  std::string bare(text);
  if (!std::erase_if(bare, [](unsigned char c) { return std::isspace(c); }))
    return false;
  try {
    parse(bare);
    return true;
  } catch (const SyntaxError &) {
    return false;
  }
}

std::string formOf(const Selector &selector) {
  std::set<std::pair<bool, std::string>> heads;
  for (const Filter &filter : selector)
    if (!heads.emplace(filter.discards, filter.backend).second)
      return "repeated-backend";
  if (selector.back().discards)
    return selector.front().discards ? "discard-only" : "accept-and-discard";
  return selector.size() > 1 ? "several-filters" : "one-filter";
}

std::string reachOf(const Selector &selector) {
  constexpr const char *names[] = {"type", "index", "sub-device", "sub-sub-device"};
  std::size_t reach = 0;
  for (const Filter &filter : selector)
    for (const Pattern &pattern : filter.patterns)
      if (pattern.path.size() > 1 || pattern.path[0])
        reach = std::max(reach, pattern.path.size());
  return names[reach];
}

} // namespace

std::string familyOf(std::string_view text) {
  try {
    const Selector selector = parse(text);
    return "valid/" + formOf(selector) + "/" + reachOf(selector);
  } catch (const SyntaxError &error) {
    return onlyWhitespaceIsWrong(text) ? openFamily
                                       : "invalid/" + std::string(nameOf(error.mistake));
  }
}

} // namespace selector
