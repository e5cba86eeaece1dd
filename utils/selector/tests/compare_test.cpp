#include "example.h"
#include "selector/compare/comparison.h"
#include "selector/compare/family.h"
#include "selector/compare/judge.h"
#include "selector/compare/server.h"
#include "selector/compare/shrink.h"
#include "selector/syntax.h"

#include <gtest/gtest.h>

#include <set>

namespace {

using namespace selector;
using Kind = Answer::Kind;

std::string verdict(std::string_view text, Kind kind, const std::string &listing = "") {
  return judge(text, example, {kind, listing}).value_or(Mismatch{"agrees", ""}).kind;
}

TEST(Judge, NamesEachKindOfMismatch) {
  EXPECT_EQ(verdict("cuda:0", Kind::Lists, "cuda gpu card"), "agrees");
  EXPECT_EQ(verdict("cuda:0", Kind::Lists, "opencl gpu card"), "misses");
  EXPECT_EQ(verdict("hip:*", Kind::Lists, "cuda gpu card"), "adds");
  EXPECT_EQ(verdict("cuda:0", Kind::Lists, "hello"), "garbles");
  EXPECT_EQ(verdict("cuda:0", Kind::Refuses), "refuses");
  EXPECT_EQ(verdict("cuda:", Kind::Refuses), "agrees");
  EXPECT_EQ(verdict("cuda:", Kind::Lists), "accepts");
  EXPECT_EQ(verdict("cuda:", Kind::Crashes), "crashes");
}

TEST(Judge, CountsDevicesThatLookAlike) {
  const std::string slice = "level_zero gpu slice\n";
  EXPECT_EQ(verdict("*:*.*.*", Kind::Lists, slice), "misses");
  EXPECT_EQ(verdict("*:*.*.*", Kind::Lists, slice + slice), "agrees");
}

TEST(Judge, AllowsEitherAnswerWhereTheDocumentsDo) {
  for (const char *text : {"cuda:5", "cuda: gpu", "opencl:*.*"})
    EXPECT_EQ(verdict(text, Kind::Lists), "agrees") << text;
  EXPECT_EQ(verdict("cuda:5", Kind::Refuses), "agrees");
  EXPECT_EQ(verdict("opencl:*.*", Kind::Lists, "opencl cpu socket"), "agrees");
  EXPECT_EQ(verdict(" ", Kind::Lists), "accepts");
}

TEST(Generator, ReachesEveryFamilyInAThousandDistinctStrings) {
  const std::vector<std::string> strings = generate({}, example);
  EXPECT_EQ(std::set(strings.begin(), strings.end()).size(), 1000);
  std::set<std::string> families;
  for (const std::string &text : strings)
    families.insert(familyOf(text));
  // Five forms by four reaches, the mistakes, and whitespace.
  EXPECT_EQ(families.size(), 5 * 4 + int(Mistake::TooDeep) + 1 + 1);
}

TEST(Shrink, FindsTheShortestString) {
  const auto discardsGpus = [](const std::string &text) {
    return familyOf(text).starts_with("valid") && text.find('!') < text.rfind("gpu") &&
           text.rfind("gpu") != std::string::npos;
  };
  EXPECT_EQ(shrink("opencl:0.1,cpu;!level_zero:12,gpu,*;!HIP:3", discardsGpus), "!*:gpu");
}

TEST(Program, TellsHowItEnded) {
  const auto run = [](const char *script) { return ask({"sh", "-c", script}, "a b", 60); };
  EXPECT_EQ(run("echo $ONEAPI_DEVICE_SELECTOR").listing, "a b\n");
  EXPECT_EQ(run("exit 3").kind, Kind::Refuses);
  EXPECT_EQ(run("kill -KILL $$").kind, Kind::Crashes);
  EXPECT_EQ(run("exec yes").kind, Kind::Hangs);
  EXPECT_EQ(ask({"sleep", "100"}, "", 1).kind, Kind::Hangs);
  EXPECT_THROW(ask({"./no-such-program"}, "", 1), std::system_error);
}

TEST(Server, AnswersAsANewProcessWouldAndOutlivesEachEnd) {
  Server server({LISTER}, "", 1);
  EXPECT_EQ(server.ask("a b").listing, "forked a b\n");
  EXPECT_EQ(server.ask("").listing, "forked \n");
  EXPECT_EQ(server.ask("refuse").kind, Kind::Refuses);
  EXPECT_EQ(server.ask("crash").kind, Kind::Crashes);
  EXPECT_EQ(server.ask("hang").kind, Kind::Hangs);
  EXPECT_EQ(server.ask("line\nbreak").listing, "forked line\nbreak\n");
  EXPECT_EQ(ask({LISTER}, "a b", 60).listing, "started a b\n");
}

std::string outputOf(const Command &program) {
  char name[] = "test", *argv[] = {name};
  suite::Cases cases(1, argv);
  testing::internal::CaptureStdout();
  compare({.program = program, .launchers = {}, .batch = {.count = 100}}, cases);
  return testing::internal::GetCapturedStdout();
}

TEST(Comparison, CatchesAProgramThatIgnoresTheSelector) {
  const std::string output = outputOf({"echo", "hip gpu card"});
  EXPECT_NE(output.find("'!*:*' also shows hip card"), std::string::npos) << output;
  EXPECT_NE(output.find("CASE invalid/unknown-backend: fail"), std::string::npos) << output;
}

TEST(Comparison, RefusesAProgramThatListsNothing) {
  EXPECT_THROW(outputOf({"true"}), std::runtime_error);
}

} // namespace
