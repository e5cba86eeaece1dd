#include "engines/cpu/hooks.h"

#include <gtest/gtest.h>

namespace emu {
namespace {

template <typename Arguments> std::string printed(const char *format, const Arguments &arguments) {
  return formatPrintf(format, std::as_bytes(std::span(&arguments, 1)));
}

TEST(Printf, ReadsEachArgumentAtItsAlignment) {
  const struct {
    int width = 6;
    double real = 2.5;
    int byte = 0x1ff;
    long wide = -(1L << 40);
  } arguments;
  EXPECT_EQ(printed("%*.2f|%hhx|%ld|%%", arguments), "  2.50|ff|-1099511627776|%");
}

TEST(Printf, SeparatesTheElementsOfAVector) {
  EXPECT_EQ(printed("(%02v4hld)", std::array{1, 2, 3, 40}), "(01,02,03,40)");
}

TEST(Printf, NeverReadsPastItsArgumentsOrWrites) {
  EXPECT_EQ(printed("%d %d %s %n %", 7), "7 0 (null) %n ");
}

} // namespace
} // namespace emu
