// Named cases and their checks. Plain C++17, so tests that need no SYCL header can use it too.
//
//   int main(int argc, char **argv) {
//     suite::Cases cases(argc, argv);
//     cases.run("sum", [](suite::Case &c) { c.equal("1 + 1", 1 + 1, 2); });
//     return cases.finish();
//   }
#pragma once

#include "events.hpp"

#include <cctype>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <string>
#include <type_traits>
#include <vector>

#include <fnmatch.h>

namespace suite {

/// The value of an environment variable; empty when it is not set.
inline std::string environment(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

/// The run's seed. Take all random test data from it, so that a failure replays.
inline std::uint64_t seed() {
  return std::strtoull(environment("SYCL_SUITE_SEED").c_str(), nullptr, 10);
}

/// Whether the run is `--full` rather than pre-commit.
inline bool full() { return environment("SYCL_SUITE_FULL") == "1"; }

/// A bit pattern: compared as it is, and shown in hexadecimal.
struct Bits {
  std::uint64_t value;
  bool operator==(const Bits &other) const { return value == other.value; }
};

/// A value as a failure message shows it.
template <typename T> std::string show(const T &value) {
  char text[32];
  if constexpr (std::is_convertible_v<T, std::string> && !std::is_null_pointer_v<T>)
    return '"' + std::string(value) + '"';
  else if constexpr (std::is_same_v<T, Bits>)
    std::snprintf(text, sizeof text, "0x%llx", static_cast<unsigned long long>(value.value));
  else if constexpr (std::is_same_v<T, bool>)
    return value ? "true" : "false";
  else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>)
    std::snprintf(text, sizeof text, "%p", static_cast<const void *>(value));
  else if constexpr (std::is_enum_v<T>)
    return std::to_string(static_cast<std::underlying_type_t<T>>(value));
  else if constexpr (std::is_integral_v<T>)
    return std::to_string(value);
  else
    std::snprintf(text, sizeof text, "%.17g", static_cast<double>(value));
  return text;
}

/// One running case. A failed check is printed and the case goes on; each returns whether it held.
class Case {
public:
  explicit Case(const std::string &name) : name(name) {}

  bool check(const std::string &claim, bool holds) { return record(holds) || fail("not " + claim); }

  template <typename T, typename U>
  bool equal(const std::string &what, const T &actual, const U &expected) {
    return record(actual == static_cast<T>(expected)) ||
           fail(what + ": got " + show(actual) + ", expected " + show(static_cast<T>(expected)));
  }

  /// Compares `actual[i]` with `expected(i)` for each i below `count`. `unit` is "index" or "lane".
  template <typename T, typename Expected>
  bool each(const std::string &what, const T *actual, std::size_t count, Expected expected,
            const char *unit = "index") {
    bool held = true;
    for (std::size_t i = 0; i < count; ++i)
      if (const T wanted = static_cast<T>(expected(i)); !record(actual[i] == wanted))
        held = equal(what + ", " + unit + " " + std::to_string(i), actual[i], wanted);
    return held;
  }

  bool sameBytes(const std::string &what, const void *actual, const void *expected,
                 std::size_t size) {
    if (size > 0 && record(std::memcmp(actual, expected, size) == 0))
      return true;
    const auto *got = static_cast<const unsigned char *>(actual);
    const auto *wanted = static_cast<const unsigned char *>(expected);
    bool held = true;
    for (std::size_t i = 0; i < size; ++i)
      if (!record(got[i] == wanted[i]))
        held = equal(what + ", byte " + std::to_string(i), Bits{got[i]}, Bits{wanted[i]});
    return held;
  }

  bool fail(const std::string &message) {
    ++failures;
    if (++kindOf(message).count <= shownOfEachKind)
      std::printf("%s: %s\n", name.c_str(), message.c_str());
    return false;
  }

  /// For what the device lacks. Return from the case afterwards.
  void skip(const std::string &reason) { skipReason = reason; }

private:
  friend class Cases;
  static constexpr std::size_t shownOfEachKind = 8;
  static constexpr std::size_t maxKinds = 64;

  /// Messages that differ only in their numbers. A flood of one kind must not hide another.
  struct Kind {
    std::string shape;
    std::string example;
    std::size_t count = 0;
  };

  Kind &kindOf(const std::string &message) {
    std::string shape;
    bool inWord = false;
    bool inNumber = false;
    for (const unsigned char letter : message) {
      inNumber = std::isalnum(letter) && (inWord ? inNumber : std::isdigit(letter) != 0);
      inWord = std::isalnum(letter) || letter == '_';
      if (!inNumber && letter != '-' && letter != '.')
        shape += static_cast<char>(letter);
    }
    for (Kind &kind : kinds)
      if (kind.shape == shape)
        return kind;
    if (kinds.size() <= maxKinds)
      kinds.push_back({shape, kinds.size() < maxKinds ? message : "messages of further kinds"});
    return kinds.back();
  }

  bool record(bool holds) {
    checked = true;
    return holds;
  }

  const std::string &name;
  std::string skipReason;
  std::vector<Kind> kinds;
  std::size_t failures = 0;
  bool checked = false;
};

/// Runs the cases that the command line (`--list`, `--case NAME`) or the harness asks for.
class Cases {
public:
  Cases(int argc, char **argv) : program(argv[0]), only(environment("SYCL_SUITE_CASE")) {
    // A crash or a hang must not swallow the lines before it.
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    for (int i = 1; i < argc; ++i) {
      if (std::strcmp(argv[i], "--list") == 0) {
        listing = true;
      } else if (std::strcmp(argv[i], "--case") == 0 && i + 1 < argc) {
        only = argv[++i];
      } else {
        std::fprintf(stderr, "usage: %s [--list | --case NAME]\n", argv[0]);
        std::exit(2);
      }
    }
    noteEvent("start");
  }
  Cases(const Cases &) = delete;
  Cases &operator=(const Cases &) = delete;
  ~Cases() {
    if (!running)
      noteEvent("finish");
  }

  /// Runs `body(Case &)` now. A case that throws, or that checks nothing, fails.
  template <typename Body> void run(const std::string &name, Body body) {
    runErased(name, [](void *erased, Case &c) { (*static_cast<Body *>(erased))(c); }, &body);
  }

  /// The exit status: zero only if a case passed and none failed.
  [[nodiscard]] int finish() const {
    noteEvent("finish");
    if (listing || (skipped > 0 && failed == 0))
      return 0;
    if (passed + failed == 0)
      std::printf("error: no case ran%s\n", only.empty() ? "" : ("; asked for " + only).c_str());
    return passed > 0 && failed == 0 ? 0 : 1;
  }

private:
  [[nodiscard]] bool isChosen(const std::string &name) const {
    if (!only.empty())
      return name == only;
    // A name that holds brackets or a star is also a pattern for itself.
    return pattern.empty() || name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  }

  void runErased(const std::string &name, void (*call)(void *, Case &), void *body) {
    if (listing)
      std::puts(name.c_str());
    if (++position <= skipped || listing || !isChosen(name))
      return;
    noteEvent("case", std::to_string(position) + " " + name);
    running = true;
    Case c(name);
    try {
      call(body, c);
    } catch (const std::exception &error) {
      c.fail(std::string("exception: ") + error.what());
    }
    if (!c.checked && c.failures == 0 && c.skipReason.empty())
      c.fail("the case checked nothing");
    report(c);
    running = false;
    noteEvent("done");
  }

  void report(const Case &c) {
    const char *name = c.name.c_str();
    if (c.failures > 0) {
      for (const Case::Kind &kind : c.kinds)
        if (kind.count > Case::shownOfEachKind)
          std::printf("%s: and %zu more like: %s\n", name, kind.count - Case::shownOfEachKind,
                      kind.example.c_str());
      // Only the harness knows how to reach the same device again.
      const std::string command = environment("SYCL_SUITE_RERUN");
      std::printf("  rerun: SYCL_SUITE_CASE='%s' %s\nCASE %s: fail\n", name,
                  (command.empty() ? program : command).c_str(), name);
      ++failed;
    } else if (!c.skipReason.empty()) {
      std::printf("CASE %s: skip (%s)\n", name, c.skipReason.c_str());
    } else {
      std::printf("CASE %s: pass\n", name);
      ++passed;
    }
  }

  std::string program;
  std::string only;
  std::string pattern = environment("SYCL_SUITE_CASE_PATTERN");
  /// After a case has ended the program, the harness starts it again behind that case.
  std::size_t skipped = std::strtoull(environment("SYCL_SUITE_SKIP_CASES").c_str(), nullptr, 10);
  std::size_t position = 0;
  bool running = false;
  bool listing = false;
  std::size_t passed = 0;
  std::size_t failed = 0;
};

} // namespace suite
