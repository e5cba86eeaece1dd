#include "example.h"
#include "selector/compare/generator.h"
#include "suite/random.hpp"

#include <gtest/gtest.h>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size);

namespace {

void fuzz(const std::string &text) {
  LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t *>(text.data()), text.size());
}

TEST(Fuzz, GeneratedStringsAndTheirDamagedCopies) {
  suite::Random random(1);
  for (std::string text : selector::generate({.count = 5000}, example)) {
    ASSERT_NO_THROW(fuzz(text));
    if (!text.empty())
      text[random.below(text.size())] = char(random.next());
    ASSERT_NO_THROW(fuzz(text));
  }
}

TEST(Fuzz, TenTimesTheLongestEnvironmentVariable) {
  std::string text = "*:*";
  while (text.size() < 10 << 17)
    text += ",1.2;cuda:gpu";
  EXPECT_NO_THROW(fuzz(text));
  EXPECT_NO_THROW(fuzz(text + ";"));
}

} // namespace
