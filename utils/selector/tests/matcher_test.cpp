#include "example.h"
#include "selector/explain.h"

#include <gtest/gtest.h>

namespace {

using namespace selector;

/// An open device has a question mark.
std::string picks(std::string_view text) {
  const Selection selection = select(parse(text), example);
  std::string addresses;
  for (std::size_t i = 0; i < example.size(); ++i)
    if (selection.picked[i] != Picked::No)
      addresses += (addresses.empty() ? "" : " ") + example[i].address() +
                   (selection.picked[i] == Picked::Open ? "?" : "");
  return addresses;
}

bool mayRefuse(std::string_view text) {
  return !select(parse(text), example).groundsToRefuse.empty();
}

TEST(Matcher, AcceptsByBackendTypeAndIndex) {
  EXPECT_EQ(picks("opencl:*"), "opencl:0 opencl:1");
  EXPECT_EQ(picks("*:cpu;cuda:gpu"), "opencl:0 cuda:0");
  EXPECT_EQ(picks("*:0"), "level_zero:0 opencl:0 cuda:0");
  EXPECT_EQ(picks("hip:*"), "");
}

TEST(Matcher, IndicesRunAcrossPlatforms) { EXPECT_EQ(picks("level_zero:1"), "level_zero:1"); }

TEST(Matcher, ADotNamesOneLevelOnly) {
  EXPECT_EQ(picks("level_zero:*.*"), "level_zero:0.0 level_zero:0.1");
  EXPECT_EQ(picks("*:0.*.*"), "level_zero:0.0.0 level_zero:0.0.1");
  EXPECT_EQ(picks("level_zero:0,0.0.1"), "level_zero:0 level_zero:0.0.1");
}

TEST(Matcher, ADiscardWins) {
  EXPECT_EQ(picks("*:gpu;!level_zero:*;!*:1"), "cuda:0");
  EXPECT_EQ(picks("level_zero:0.*;!*:0.0"), "level_zero:0.1");
}

TEST(Matcher, DiscardsAloneStartFromAllRootDevices) {
  EXPECT_EQ(picks("!*:gpu"), "opencl:0");
  EXPECT_EQ(picks("!*:*.*"), picks("*:*"));
}

TEST(Matcher, MarksWhatTheDocumentsLeaveOpen) {
  EXPECT_EQ(picks("level_zero:0.1;!level_zero:0"), "level_zero:0.1?");
  EXPECT_EQ(picks("opencl:*.*"), "opencl:0.0?");
  EXPECT_EQ(picks("opencl:0.*"), "opencl:0.0");
  for (const char *text : {"opencl:2", "cuda:0.*", "*:fpga", "native_cpu:*"})
    EXPECT_TRUE(mayRefuse(text)) << text;
  for (const char *text : {"*:1", "hip:gpu", "cuda:*.*", "!hip:*"})
    EXPECT_FALSE(mayRefuse(text)) << text;
}

TEST(Matcher, ExplainsASelection) {
  const Machine machine = readMachine("hip gpu A\n  hip gpu B\n  hip gpu C\n");
  EXPECT_EQ(explain(select(parse("hip:0.1,3"), machine), machine),
            "hidden  hip:0    gpu   A\n"
            "picked  hip:0.1  gpu   C\n"
            "note: a runtime may refuse this selector: hip:3 is out of range\n");
}

TEST(Machine, ReadsAListingSavedOnWindows) {
  const Machine machine = readMachine("\xef\xbb\xbfhip gpu A b\r\n\r\n  hip gpu C \r\n");
  ASSERT_EQ(machine.size(), 2);
  EXPECT_EQ(machine[0].address() + " " + machine[0].name, "hip:0 A b");
  EXPECT_EQ(machine[1].address() + " " + machine[1].name, "hip:0.0 C");
}

TEST(Machine, RefusesAMalformedListing) {
  for (const char *listing :
       {"hip gpu", "  hip gpu A", "hip gpu A\n hip gpu B", "hip gpu A\n    hip gpu B",
        "hip gpu A\n  cuda gpu B", "hip gpu A\n  hip gpu B\n    hip gpu C\n      hip gpu D"})
    EXPECT_THROW(readMachine(listing), std::invalid_argument) << listing;
}

} // namespace
