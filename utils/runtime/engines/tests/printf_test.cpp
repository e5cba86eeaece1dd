#include "engines/common/printf.h"
#include "engines/cpu/address.h"

#include <gtest/gtest.h>

#include <cstring>

namespace emu {
namespace {

PrintedValue printedValue(auto argument) {
  PrintedValue value{0, sizeof argument};
  std::memcpy(&value.bits, &argument, sizeof argument);
  return value;
}

std::string printed(const char *format, auto... arguments) {
  return formatPrintf(format, std::array{printedValue(arguments)...}, reachable<const char>);
}

TEST(Printf, FollowsTheFormat) {
  EXPECT_EQ(printed("%*.2f|%hhx|%ld|%%", 6, 2.5, 0x1ff, -(1L << 40)), "  2.50|ff|-1099511627776|%");
}

TEST(Printf, TakesEachArgumentAtItsOwnWidth) {
  EXPECT_EQ(printed("%d %d %ld %lx %d", 1L << 40 | 1, 2, -3, -1, 5), "1 2 -3 ffffffff 5");
}

TEST(Printf, SeparatesTheElementsOfAVector) {
  EXPECT_EQ(printed("(%02v4hld)", 1, 2, 3, 40), "(01,02,03,40)");
}

TEST(Printf, NeverReadsPastItsArgumentsOrWrites) {
  EXPECT_EQ(printed("%d %d %s %n %", 7), "7 0 (null) %n ");
}

} // namespace
} // namespace emu
