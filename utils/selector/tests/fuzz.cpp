// A libFuzzer target: the parser must agree with the grammar written as a regular expression.
// docs/selector.md has the command; fuzz_test.cpp runs it on seeded inputs.
#include "example.h"
#include "selector/explain.h"

#include <regex>

namespace {

/// std::regex recurses once for each byte.
constexpr std::size_t longestForRegex = 400;

bool inGrammar(const std::string &text) {
  static const std::regex grammar = [] {
    const std::string backend = R"((\*|level_zero|opencl|cuda|hip|native_cpu|esimd_emulator))";
    const std::string device = R"((\*|cpu|gpu|fpga|\d+|\d+\.\d+|\d+\.\*|\*\.\*|)"
                               R"(\d+\.\d+\.\d+|\d+\.\d+\.\*|\d+\.\*\.\*|\*\.\*\.\*))";
    const std::string term = backend + ":" + device + "(," + device + ")*";
    const std::string accepts = term + "(;" + term + ")*";
    const std::string discards = "!" + term + "(;!" + term + ")*";
    return std::regex(accepts + "(;" + discards + ")?|" + discards, std::regex::icase);
  }();
  return std::regex_match(text, grammar);
}

void require(bool holds, const char *claim, const std::string &text) {
  if (!holds)
    throw std::logic_error("'" + selector::printable(text) + "': not " + claim);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  using namespace selector;
  const std::string text(data, data + size);
  try {
    const Selector parsed = parse(text);
    require(size > longestForRegex || inGrammar(text), "in the grammar", text);
    require(parse(toString(parsed)) == parsed, "the same when printed and read again", text);
    require(!explain(select(parsed, example), example).empty(), "explained", text);
  } catch (const SyntaxError &error) {
    require(size > longestForRegex || !inGrammar(text), "outside the grammar", text);
    require(error.offset + error.length <= size, "blamed on its own bytes", text);
    require(!explain(text, error).empty(), "explained", text);
  }
  return 0;
}
