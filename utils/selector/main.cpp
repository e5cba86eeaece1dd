// sycl-selector: explains a selector, or compares a runtime with the reference.
#include "selector/compare/comparison.h"
#include "selector/explain.h"

#include <getopt.h>

#include <charconv>
#include <iostream>
#include <iterator>
#include <sstream>

namespace {

using namespace selector;

constexpr const char *usage = R"(usage: sycl-selector explain STRING < LISTING
       sycl-selector compare [OPTION...] PROGRAM [ARG...]

explain shows which devices a value of ONEAPI_DEVICE_SELECTOR picks, or points at its mistake.
compare runs PROGRAM under generated selectors, and shrinks each kind of wrong answer.

A listing has one device a line, as BACKEND TYPE NAME. A sub-device follows its parent, indented by
two more spaces. PROGRAM prints the listing of the devices that it sees, each once, with their
sub-devices only while no selector is set. If it refuses the selector, its exit status is not zero.

  --count N           strings to try (default: 1000)
  --seed N            which strings (default: 1)
  --machine COMMAND   words that start PROGRAM on a made-up machine; may be repeated
  --roots-only        try no sub-devices
  --jobs N            programs at a time (default: one for each core)
  --timeout SECONDS   for one run of PROGRAM (default: 60)
  --afresh            start PROGRAM for each string, even if it uses suite/fork_server.hpp
  --verbose           print every mismatch, not only the shrunk one of each kind

Exit status: 0 all is well, 1 a mismatch, 2 a malformed selector or wrong usage.
)";

constexpr int wrongUsage = 2;

enum Flag { Count, Seed, Launcher, RootsOnly, Jobs, Timeout, Afresh, Verbose };

constexpr option flags[] = {
    {"count", required_argument, nullptr, Count},
    {"seed", required_argument, nullptr, Seed},
    {"machine", required_argument, nullptr, Launcher},
    {"roots-only", no_argument, nullptr, RootsOnly},
    {"jobs", required_argument, nullptr, Jobs},
    {"timeout", required_argument, nullptr, Timeout},
    {"afresh", no_argument, nullptr, Afresh},
    {"verbose", no_argument, nullptr, Verbose},
    {"help", no_argument, nullptr, 'h'},
    {},
};

std::uint64_t number(int flag, std::string_view text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || value < least || value > most)
    throw std::invalid_argument(std::string("--") + flags[flag].name + " needs a number from " +
                                std::to_string(least) + " to " + std::to_string(most));
  return value;
}

Command wordsOf(const char *text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

void applyFlag(Comparison &comparison, int flag, const char *value) {
  switch (flag) {
  case Count:
    comparison.batch.count = number(flag, value, 1, 10'000'000);
    break;
  case Seed:
    comparison.batch.seed = number(flag, value, 0, UINT64_MAX);
    break;
  case Launcher:
    comparison.launchers.push_back(wordsOf(value));
    break;
  case RootsOnly:
    comparison.batch.rootsOnly = true;
    break;
  case Jobs:
    comparison.jobs = number(flag, value, 1, 1024);
    break;
  case Timeout:
    comparison.timeoutSeconds = int(number(flag, value, 1, 86'400));
    break;
  case Afresh:
    comparison.afresh = true;
    break;
  case Verbose:
    comparison.verbose = true;
    break;
  case 'h':
    std::cout << usage;
    std::exit(0);
  default:
    throw std::invalid_argument("see sycl-selector --help");
  }
}

int compareCommand(int argc, char **argv) {
  Comparison comparison;
  optind = 2;
  for (int flag = 0; (flag = getopt_long(argc, argv, "+h", flags, nullptr)) != -1;)
    applyFlag(comparison, flag, optarg);
  if (optind == argc)
    throw std::invalid_argument("compare needs a program; see sycl-selector --help");
  comparison.program.assign(argv + optind, argv + argc);
  suite::Cases cases(1, argv);
  compare(comparison, cases);
  return cases.finish();
}

int explainCommand(std::string_view text) {
  try {
    const Selector parsed = parse(text);
    const Machine machine = readMachine(std::string(std::istreambuf_iterator(std::cin), {}));
    std::cout << explain(select(parsed, machine), machine);
    return 0;
  } catch (const SyntaxError &error) {
    std::cerr << explain(text, error);
    return wrongUsage;
  }
}

} // namespace

int main(int argc, char **argv) try {
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "compare")
    return compareCommand(argc, argv);
  if (command == "explain" && argc == 3)
    return explainCommand(argv[2]);
  const bool asked = command == "-h" || command == "--help";
  (asked ? std::cout : std::cerr) << usage;
  return asked ? 0 : wrongUsage;
} catch (const std::exception &error) {
  std::cerr << "sycl-selector: error: " << error.what() << '\n';
  return wrongUsage;
}
