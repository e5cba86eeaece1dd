#include "selector/syntax.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace selector {
namespace {

// Every name that some edition of the grammar has.
constexpr std::string_view backends[] = {"*",   "level_zero", "opencl",        "cuda",
                                         "hip", "native_cpu", "esimd_emulator"};
constexpr std::string_view types[] = {"cpu", "gpu", "fpga"};
constexpr std::string_view whitespace = " \t\n\v\f\r";

struct Wording {
  const char *name, *message;
};

Wording wordingOf(Mistake mistake) {
  switch (mistake) {
  case Mistake::Empty:
    return {"empty", "the selector is empty; to see every device, unset the variable"};
  case Mistake::Whitespace:
    return {"whitespace", "the grammar has no place for whitespace, and runtimes differ on it"};
  case Mistake::EmptyFilter:
    return {"empty-filter", "';' needs a filter on each side"};
  case Mistake::AcceptAfterDiscard:
    return {"accept-after-discard", "filters that start with '!' must come after all others"};
  case Mistake::NoBackend:
    return {"no-backend", "a filter starts with a backend, or with '*' for any"};
  case Mistake::UnknownBackend:
    return {"unknown-backend",
            "expected a backend: *, level_zero, opencl, cuda, hip or native_cpu"};
  case Mistake::NoColon:
    return {"no-colon", "the backend needs ':' and a device after it"};
  case Mistake::SecondColon:
    return {"second-colon", "a filter has one ':'; filters are separated by ';'"};
  case Mistake::NoDevice:
    return {"no-device", "':' needs a device after it, or '*' for any"};
  case Mistake::EmptyDevice:
    return {"empty-device", "',' needs a device on each side"};
  case Mistake::UnknownDevice:
    return {"unknown-device", "expected a device: *, cpu, gpu, fpga or an index"};
  case Mistake::BadIndex:
    return {"bad-index", "an index has decimal digits only"};
  case Mistake::BadSubDevice:
    return {"bad-sub-device", "'.' needs an index or '*' on each side"};
  case Mistake::BelowType:
    return {"below-type", "sub-devices follow an index or '*', not a device type"};
  case Mistake::IndexBelowWildcard:
    return {"index-below-wildcard", "only '*' may follow '*.'"};
  case Mistake::TooDeep:
    return {"too-deep", "there is no level below a sub-sub-device"};
  }
  throw std::out_of_range("no such mistake");
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char &c : lower)
    c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  return lower;
}

bool isDigit(char c) { return c >= '0' && c <= '9'; }

template <typename Names> bool isOneOf(const Names &names, std::string_view word) {
  return std::ranges::find(names, word) != std::end(names);
}

class Parser {
public:
  explicit Parser(std::string_view text) : text(text) {}

  Selector selector() {
    if (text.empty())
      refuse(Mistake::Empty, 0);
    Selector filters;
    do
      filters.push_back(filter(!filters.empty() && filters.back().discards));
    while (take(';'));
    return filters;
  }

private:
  Filter filter(bool afterDiscard) {
    if (atOneOf(";"))
      refuse(Mistake::EmptyFilter, 0);
    Filter filter{take('!'), word(":;"), {}};
    const std::size_t length = filter.backend.size();
    if (!isOneOf(backends, filter.backend))
      refuse(length ? Mistake::UnknownBackend : Mistake::NoBackend, length);
    if (afterDiscard && !filter.discards)
      refuse(Mistake::AcceptAfterDiscard, length);
    position += length;
    if (!take(':'))
      refuse(Mistake::NoColon, 0);
    if (atOneOf(";"))
      refuse(Mistake::NoDevice, 0);
    do
      filter.patterns.push_back(pattern());
    while (take(','));
    if (!atOneOf(";"))
      refuse(Mistake::SecondColon, 1);
    return filter;
  }

  Pattern pattern() {
    if (atOneOf(",;"))
      refuse(Mistake::EmptyDevice, 0);
    if (atOneOf(":"))
      refuse(Mistake::SecondColon, 1);
    if (const std::string type = word(".,:;"); isOneOf(types, type)) {
      position += type.size();
      if (!atOneOf(",:;"))
        refuse(Mistake::BelowType, 1);
      return {type, {std::nullopt}};
    }
    Pattern pattern;
    do
      addLevel(pattern);
    while (take('.'));
    return pattern;
  }

  void addLevel(Pattern &pattern) {
    const std::string level = word(".,:;");
    if (pattern.path.size() == maxDepth)
      throw SyntaxError(Mistake::TooDeep, position - 1, level.size() + 1);
    if (level == "*")
      pattern.path.emplace_back();
    else
      pattern.path.emplace_back(index(level, pattern));
    position += level.size();
  }

  std::uint64_t index(const std::string &level, const Pattern &above) const {
    if (level.empty() || !(isDigit(level[0]) || level[0] == '-' || level[0] == '+'))
      refuse(above.path.empty() && !level.empty() ? Mistake::UnknownDevice : Mistake::BadSubDevice,
             level.size());
    if (const auto bad = std::ranges::find_if_not(level, isDigit); bad != level.end())
      throw SyntaxError(Mistake::BadIndex, position + (bad - level.begin()), level.end() - bad);
    if (!above.path.empty() && !above.path.back())
      refuse(Mistake::IndexBelowWildcard, level.size());
    std::uint64_t value = std::numeric_limits<std::uint64_t>::max();
    std::from_chars(level.data(), level.data() + level.size(), value);
    return value;
  }

  /// What lies before the next of `ends`, in lower case. It is not consumed.
  std::string word(std::string_view ends) const {
    const auto word = text.substr(position, text.find_first_of(ends, position) - position);
    if (const std::size_t blank = word.find_first_of(whitespace); blank != std::string_view::npos)
      throw SyntaxError(Mistake::Whitespace, position + blank, 1);
    return lowerCase(word);
  }

  /// The end of the text counts too.
  bool atOneOf(std::string_view marks) const {
    return position == text.size() || marks.find(text[position]) != std::string_view::npos;
  }

  bool take(char mark) {
    const bool present = position < text.size() && text[position] == mark;
    position += present;
    return present;
  }

  [[noreturn]] void refuse(Mistake mistake, std::size_t length) const {
    throw SyntaxError(mistake, position, length);
  }

  std::string_view text;
  std::size_t position = 0;
};

std::string toString(const Pattern &pattern) {
  if (!pattern.type.empty())
    return pattern.type;
  std::string text;
  for (const auto &index : pattern.path)
    text.append(text.empty() ? "" : ".").append(index ? std::to_string(*index) : "*");
  return text;
}

} // namespace

std::string_view nameOf(Mistake mistake) { return wordingOf(mistake).name; }

SyntaxError::SyntaxError(Mistake mistake, std::size_t offset, std::size_t length)
    : std::invalid_argument(wordingOf(mistake).message), mistake(mistake), offset(offset),
      length(length) {}

Selector parse(std::string_view text) { return Parser(text).selector(); }

std::string toString(const Selector &selector) {
  std::string text;
  for (const Filter &filter : selector) {
    text.append(text.empty() ? "" : ";").append(filter.discards ? "!" : "").append(filter.backend);
    for (const Pattern &pattern : filter.patterns)
      text.append(&pattern == &filter.patterns.front() ? ":" : ",").append(toString(pattern));
  }
  return text;
}

} // namespace selector
