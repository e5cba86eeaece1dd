#include "selector/explain.h"

#include <gtest/gtest.h>

namespace {

using namespace selector;

std::optional<SyntaxError> errorIn(std::string_view text) {
  try {
    parse(text);
    return std::nullopt;
  } catch (const SyntaxError &error) {
    return error;
  }
}

TEST(Syntax, ReadsEachPart) {
  const Selector expected = {
      {false, "level_zero", {{"gpu", {std::nullopt}}, {"", {10, 2, std::nullopt}}}},
      {true, "*", {{"", {7}}}},
  };
  EXPECT_EQ(parse("Level_Zero:GPU,10.2.*;!*:007"), expected);
  EXPECT_EQ(toString(expected), "level_zero:gpu,10.2.*;!*:7");
}

TEST(Syntax, AHugeIndexDoesNotWrapAround) {
  EXPECT_EQ(parse("*:18446744073709551616")[0].patterns[0].path[0], UINT64_MAX);
}

TEST(Syntax, NamesAndMarksEachMistake) {
  // Brackets enclose the bytes at fault.
  const std::pair<std::string, std::string_view> rows[] = {
      {"[]", "empty"},
      {"[ ]", "whitespace"},
      {"opencl:cpu,[ ]gpu", "whitespace"},
      {"opencl:cpu[\r]", "whitespace"},
      {"opencl:cpu;[];", "empty-filter"},
      {"[];opencl:cpu", "empty-filter"},
      {"!*:gpu;[opencl]:*", "accept-after-discard"},
      {"[]:cpu", "no-backend"},
      {"![]", "no-backend"},
      {"[a]:a", "unknown-backend"},
      {"![!opencl]:*", "unknown-backend"},
      {"[\"opencl]:cpu\"", "unknown-backend"},
      {"[ext_oneapi_level_zero]:gpu", "unknown-backend"},
      {"opencl[]", "no-colon"},
      {"opencl:cpu[:]0", "second-colon"},
      {"opencl:[:]cpu", "second-colon"},
      {"opencl:[]", "no-device"},
      {"opencl:cpu,[]", "empty-device"},
      {"*:[acc]", "unknown-device"},
      {"*:[**]", "unknown-device"},
      {"*:cpu,[cuda]:gpu", "unknown-device"},
      {"opencl:0[abc]", "bad-index"},
      {"opencl:0[x0]", "bad-index"},
      {"opencl:[-1]", "bad-index"},
      {"opencl:0.[]", "bad-sub-device"},
      {"opencl:[].0", "bad-sub-device"},
      {"opencl:0.[gpu]", "bad-sub-device"},
      {"opencl:gpu[.]0", "below-type"},
      {"opencl:0.*.[1]", "index-below-wildcard"},
      {"opencl:*.*.*[.*]", "too-deep"},
  };
  for (const auto &[marked, name] : rows) {
    std::string text = marked;
    std::erase_if(text, [](char c) { return c == '[' || c == ']'; });
    const auto error = errorIn(text);
    ASSERT_TRUE(error) << text;
    EXPECT_EQ(nameOf(error->mistake), name) << text;
    EXPECT_EQ(text.insert(error->offset + error->length, "]").insert(error->offset, "["), marked);
  }
}

TEST(Syntax, TheMarkStandsUnderTheBadBytes) {
  EXPECT_EQ(explain("hip:0x1", *errorIn("hip:0x1")),
            "error: column 6: an index has decimal digits only\n"
            "  hip:0x1\n"
            "       ^~\n");
  EXPECT_TRUE(explain("hip:0\x1b", *errorIn("hip:0\x1b")).ends_with("hip:0\\x1b\n       ^~~~\n"));
}

} // namespace
