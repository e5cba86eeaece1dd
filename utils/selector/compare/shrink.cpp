#include "selector/compare/shrink.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <vector>

namespace selector {
namespace {

/// Where each word or mark starts, and where the text ends.
std::vector<std::size_t> edgesOf(const std::string &text) {
  const auto inWord = [](unsigned char c) { return std::isalnum(c) || c == '_' || c >= 0x80; };
  std::vector<std::size_t> edges;
  for (std::size_t i = 0; i <= text.size(); ++i)
    if (i == 0 || i == text.size() || !inWord(text[i - 1]) || !inWord(text[i]))
      edges.push_back(i);
  return edges;
}

/// Shortest first.
std::vector<std::string> simplerThan(const std::string &text) {
  const std::vector<std::size_t> edges = edgesOf(text);
  std::vector<std::string> candidates;
  for (auto from = edges.begin(); from + 1 != edges.end(); ++from) {
    for (auto to = from + 1; to != edges.end(); ++to)
      candidates.push_back(std::string(text).erase(*from, *to - *from));
    const std::string word = text.substr(*from, from[1] - *from);
    if (word.size() > 1)
      for (const std::string &part : {std::string("*"), std::string("x"), word.substr(0, 1),
                                      word.substr(1), word.substr(0, word.size() - 1)})
        candidates.push_back(std::string(text).replace(*from, word.size(), part));
  }
  std::string &lower = candidates.emplace_back(text);
  std::ranges::transform(text, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  std::ranges::stable_sort(candidates, {}, &std::string::size);
  return candidates;
}

} // namespace

std::string shrink(std::string text, const std::function<bool(const std::string &)> &holds) {
  std::set<std::string> tried{text};
  for (;;) {
    const std::vector<std::string> candidates = simplerThan(text);
    const auto found = std::ranges::find_if(candidates, [&](const std::string &candidate) {
      return tried.insert(candidate).second && holds(candidate);
    });
    if (found == candidates.end())
      return text;
    text = *found;
  }
}

} // namespace selector
