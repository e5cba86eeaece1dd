// How findings are printed, counted and suppressed.
#include "core/finding_text.h"
#include "settings/checks.h"
#include "settings/suppressions.h"
#include "tests/session.h"

#include <fstream>

namespace emu::test {
namespace {

/// A file that goes when the test ends.
struct ScratchFile {
  explicit ScratchFile(std::string_view text = "") { std::ofstream(path) << text; }
  ~ScratchFile() { std::remove(path.c_str()); }
  std::string text() const {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  const std::string path = testing::TempDir() + "sycl-emu-test-" + std::to_string(getpid());
};

Finding raceBetween(const std::string &firstLine, const std::string &secondLine) {
  return {.kind = FindingKind::DataRace,
          .message = "no order",
          .accesses = {{.what = "write", .kernel = "sum", .lane = 3, .sourceLine = firstLine},
                       {.what = "read", .command = "copy", .sourceLine = secondLine}}};
}

TEST(Findings, ARaceShowsBothAccesses) {
  EXPECT_EQ(asText(raceBetween("a.cpp:1", "")),
            "sycl-emu: error: data-race: no order\n"
            "  access: write\n    kernel: sum\n    lane: 3\n    source: a.cpp:1\n"
            "  access: read\n    command: copy\n");
  EXPECT_EQ(asJson(raceBetween("a.cpp:1", "")),
            R"({"severity":"error","kind":"data-race","message":"no order","kernel":"sum",)"
            R"("lane":3,"source":"a.cpp:1","accesses":[{"access":"write","kernel":"sum",)"
            R"("lane":3,"source":"a.cpp:1"},{"access":"read","command":"copy"}]})"
            "\n");
}

TEST(Findings, APairOfPlacesIsReportedOnce) {
  const ScratchFile file;
  expectExit(1, "data-race",
             [] {
               const Session session;
               Finding race = raceBetween("a.cpp:1", "a.cpp:2");
               reportOnce(race);
               std::swap(race.accesses[0], race.accesses[1]);
               reportOnce(race);
               reportOnce(raceBetween("a.cpp:1", "a.cpp:3"));
             },
             {{"SYCL_EMU_FINDINGS", file.path}});
  EXPECT_EQ(std::ranges::count(file.text(), '\n'), 2) << file.text();
}

TEST(Findings, AFloodHidesNothingNewFromTheFile) {
  const ScratchFile file;
  expectExit(1, "further findings are not shown\n$",
             [] {
               const Session session;
               for (int i = 0; i < 500; ++i)
                 report({FindingKind::Descriptor, "number " + std::to_string(i)});
               report({FindingKind::Deadlock, "the last"});
             },
             {{"SYCL_EMU_FINDINGS", file.path}});
  EXPECT_EQ(std::ranges::count(file.text(), '\n'), 101);
  EXPECT_TRUE(file.text().find("\"the last\"") != std::string::npos);
}

TEST(Suppressions, EitherSideOfARaceWillDo) {
  const ScratchFile file("\xef\xbb\xbf# ours\r\n\r\nkind=data-race source=old/*.cpp # why\r\n");
  expectClean([](Session &) { reportOnce(raceBetween("/new/a.cpp:1", "/src/old/b.cpp:2")); },
              {{"SYCL_EMU_SUPPRESS", file.path}});
}

TEST(Suppressions, EveryTermMustMatch) {
  const auto matches = [](const char *rule) {
    return parseSuppressions(rule, "").at(0).matches("data-race", "main::Sum<int, 2>",
                                                     "/my src/sum.cpp:7");
  };
  for (const char *rule : {"kind=data-race", "kernel = Sum<int, 2>  kind = data-*", "kernel=main*",
                           "source=sum.cpp", "source=my src/sum.cpp:7 kernel=Sum*"})
    EXPECT_TRUE(matches(rule)) << rule;
  for (const char *rule :
       {"kind=deadlock kernel=*", "kernel=Sum", "kernel=um*", "source=m.cpp", "source=sum.cpp:70"})
    EXPECT_FALSE(matches(rule)) << rule;
}

TEST(Suppressions, BadRules) {
  for (const char *rule : {"data-race", "kind=", "kind=race", "file=a.cpp", "kernel=a kernel=b",
                           "kind= kernel=a", "=a"})
    EXPECT_THROW(parseSuppressions(rule, ""), std::invalid_argument) << rule;
}

TEST(Checks, AreAList) {
  EXPECT_EQ(parseChecks("races, api"), (Checks{false, true, false, true}));
  EXPECT_EQ(parseChecks("0"), noChecks);
  EXPECT_THROW(parseChecks("memory,"), std::invalid_argument);
}

} // namespace
} // namespace emu::test
