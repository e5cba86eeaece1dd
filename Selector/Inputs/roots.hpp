// States what a selector must give as a choice among the devices that are there without one.
#pragma once

#include "visible.hpp"

#include <iterator>
#include <map>
#include <set>

struct Root {
  std::string key, backend, type;
  /// Counts within the backend, across its platforms.
  int index;
};

inline std::vector<std::string> words(const std::string &text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

inline const std::vector<Root> &roots() {
  static const std::vector<Root> all = [] {
    const std::vector<std::string> answer = words(askChild({}, listDevices));
    if (answer.size() < 2)
      throw std::runtime_error("no device is visible without a selector");
    std::vector<Root> found;
    std::map<std::string, int> counts;
    for (auto key = answer.begin() + 1; key != answer.end(); ++key) {
      const std::size_t first = key->find(':'), last = key->rfind(':');
      const std::string backend = key->substr(0, first);
      found.push_back({*key, backend, key->substr(first + 1, last - first - 1), counts[backend]++});
    }
    return found;
  }();
  return all;
}

/// The documents leave order and repetition open.
inline std::string withoutOrder(const std::string &answer) {
  const std::vector<std::string> all = words(answer);
  std::string sorted;
  for (const std::string &word : std::set<std::string>(all.begin(), all.end()))
    sorted += (sorted.empty() ? "" : " ") + word;
  return sorted;
}

template <typename Wanted> std::string rootsWhere(Wanted wanted) {
  std::string answer = "devices";
  for (const Root &root : roots())
    if (wanted(root))
      answer += " " + root.key;
  return withoutOrder(answer);
}

/// The loader skips backends that the selector rules out. That must never change the answer.
template <typename Wanted>
void expectRoots(suite::Cases &cases, const std::string &selector, Wanted wanted) {
  cases.run(selector, [&](suite::Case &c) {
    c.equal("visible", withoutOrder(visibleWith(selector)), rootsWhere(wanted));
    c.equal("visible without the preload filter",
            withoutOrder(visibleWith(selector, {{"UR_LOADER_PRELOAD_FILTER", "0"}})),
            rootsWhere(wanted));
  });
}
