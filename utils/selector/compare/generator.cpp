#include "selector/compare/generator.h"

#include "selector/compare/family.h"
#include "selector/syntax.h"
#include "suite/random.hpp"

#include <cctype>
#include <map>
#include <unordered_set>

namespace selector {
namespace {

constexpr const char *otherBackends[] = {"level_zero", "opencl", "cuda", "hip"};
constexpr const char *types[] = {"cpu", "gpu", "cpu", "gpu", "fpga"};
/// A family is held back once it has one in this many of the strings.
constexpr std::size_t largestShare = 30;
constexpr std::string_view marks = ":;,.!*";
constexpr const char *strays[] = {":", ";",  ",",   ".",  "!",  "*",   ".*",  ".0",  ".*.*",
                                  "0", "-",  "+",   "0x", "x",  "abc", "_",   "\"",  "'",
                                  " ", "\t", "gpu", "é",  ";;", ":0",  "acc", "host"};

class Generator {
public:
  Generator(std::uint64_t seed, const Machine &machine) : machine(machine), random(seed) {}

  std::string next() {
    std::string text = toString(valid());
    if (random.oneIn(8))
      for (char &c : text)
        c = random.oneIn(2) ? char(std::toupper(c)) : c;
    if (random.oneIn(2))
      do
        slip(text);
      while (random.oneIn(8));
    return text;
  }

private:
  Selector valid() {
    const std::size_t discards = random.oneIn(2) ? 0 : few();
    const std::size_t accepts = discards && random.oneIn(2) ? 0 : few();
    Selector selector;
    for (std::size_t i = 0; i < accepts + discards; ++i)
      selector.push_back(filter(i >= accepts));
    return selector;
  }

  Filter filter(bool discards) {
    Filter filter{discards, "*", {}};
    if (!random.oneIn(3))
      filter.backend = random.oneIn(3) ? random.pick(otherBackends) : random.pick(machine).backend;
    for (std::size_t count = few(); count > 0; --count)
      filter.patterns.push_back(pattern(filter.backend));
    return filter;
  }

  Pattern pattern(const std::string &backend) {
    if (random.oneIn(3))
      return {random.oneIn(4) ? "" : random.pick(types), {std::nullopt}};
    const Device *device = &random.pick(machine);
    for (int tries = 0; tries < 16 && backend != "*" && device->backend != backend; ++tries)
      device = &random.pick(machine);
    Pattern pattern{"", {device->path.begin(), device->path.end()}};
    auto &path = pattern.path;
    if (random.oneIn(2))
      path.resize(1);
    if (random.oneIn(12))
      *path.back() += random.oneIn(4) ? std::uint64_t(1) << 32 : 4;
    if (random.oneIn(2))
      std::fill(path.begin() + random.below(path.size() + 1), path.end(), std::nullopt);
    return pattern;
  }

  void slip(std::string &text) {
    const std::size_t at = random.oneIn(4) ? random.below(text.size() + 1) : edgeOfWord(text);
    const std::size_t wordLength = text.find_first_of(marks, at) - at;
    switch (random.below(6)) {
    case 0:
      text.erase(at, 1);
      break;
    case 1:
      text.erase(at, random.oneIn(2) ? wordLength : std::string::npos);
      break;
    case 2:
      text.replace(at, wordLength, random.pick(strays));
      break;
    case 3:
      text += ";" + toString({filter(false)});
      break;
    default:
      text.insert(at, random.pick(strays));
    }
  }

  std::size_t edgeOfWord(const std::string &text) {
    std::vector<std::size_t> edges{0, text.size()};
    for (std::size_t i = 0; i < text.size(); ++i)
      if (marks.find(text[i]) != std::string_view::npos)
        edges.insert(edges.end(), {i, i + 1});
    return random.pick(edges);
  }

  std::size_t few() {
    std::size_t count = 1;
    while (random.oneIn(3))
      ++count;
    return count;
  }

  const Machine &machine;
  suite::Random random;
};

} // namespace

std::vector<std::string> generate(const Batch &batch, const Machine &machine) {
  Generator generator(batch.seed, machine);
  std::vector<std::string> strings;
  std::unordered_set<std::string> seen;
  std::map<std::string, std::size_t> familySizes;
  std::size_t passedOver = 0;
  while (strings.size() < batch.count) {
    std::string text = generator.next();
    if (batch.rootsOnly && text.find('.') != std::string::npos)
      continue;
    // Left to chance, a few families would take up most of the batch.
    std::size_t &size = familySizes[familyOf(text)];
    if (size <= strings.size() / largestShare + 1 || ++passedOver % 64 == 0)
      if (seen.insert(text).second) {
        strings.push_back(std::move(text));
        ++size;
      }
  }
  return strings;
}

} // namespace selector
