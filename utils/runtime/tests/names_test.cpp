// Short names, lines of source and the host's stacks.
#include "core/frames_text.h"
#include "core/host_stack.h"
#include "core/short_names.h"
#include "tests/session.h"

#include <fstream>

namespace emu::test {
namespace {

TEST(ShortNames, OfKernels) {
  const std::pair<const char *, const char *> names[] = {
      {"plain_c_kernel", "plain_c_kernel"},
      {"_ZTS4BlurIiLi3EE", "Blur<int, 3>"},
      {"_ZTSN12_GLOBAL__N_13SumE", "Sum"},
      {"_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_E3Sum", "main::Sum"},
      {"_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE0_clES2_EUlNS0_2idILi1EEEE_",
       "main::lambda#2::lambda#1"},
      {"_ZTSN4sycl3_V16detail19__pf_kernel_wrapperIZ4mainE4FillEE", "main::Fill"},
      {"_ZTSN4sycl3_V16detail18RoundedRangeKernelINS0_4itemILi1ELb1EEELi1EZ4mainEUlNS0_2idILi1EEEE_"
       "EE",
       "main::lambda#1"}};
  for (const auto &[symbol, name] : names)
    EXPECT_EQ(shortKernelName(symbol), name);
}

TEST(ShortNames, OfFunctions) {
  const std::pair<const char *, const char *> names[] = {
      {"main", "main"},
      {"_Z3putPiii", "put"},
      {"_Z3getIjEPT_v", "get<unsigned int>"},
      {"_ZN12_GLOBAL__N_13getIiEET_v", "get<int>"},
      {"_ZNK6MatrixclEii", "Matrix::operator()"},
      {"_ZNK6MatrixixEi", "Matrix::operator[]"},
      {"_ZNK3PtrptEv", "Ptr::operator->"},
      {"_ZlsIiEvR3OutT_", "operator<< <int>"},
      {"_ZZ4mainENK3$_0clEv", "main::lambda$_0"},
      {"_Z((", "_Z"}};
  for (const auto &[symbol, name] : names)
    EXPECT_EQ(shortFunctionName(symbol), name);
}

TEST(Excerpts, MarkTheColumnInAnyFile) {
  const std::string path = testing::TempDir() + "sycl-emu-excerpt-" + std::to_string(getpid());
  std::ofstream(path) << "first\r\n\t\xc3\xa9 = x;\r\n" << std::string(1000, 'a') << "!bc";
  EXPECT_EQ(excerptOf({"", path, 2, 7}, ""), "   2 | \t\xc3\xa9 = x;\n     | \t    ^\n");
  EXPECT_EQ(excerptOf({"", path, 3, 1001}, ""),
            "   3 | " + std::string(80, 'a') + "!bc\n     | " + std::string(80, ' ') + "^\n");
  EXPECT_EQ(excerptOf({"", path, 4, 1}, ""), "");
  std::remove(path.c_str());
  EXPECT_EQ(excerptOf({"", path, 1, 1}, ""), "");
}

TEST(Stacks, FoldTheLibraries) {
  const SourceFrame library{"deep", "libsycl.so+0x1", 0, 0, true};
  const SourceFrame api{"_ZN4sycl3_V14freeEPv", "libsycl.so+0x2", 0, 0, true};
  const SourceFrame own{"work", "a.cpp", 3, 4}, bare{"main", "a.out+0x3"};
  EXPECT_EQ(stackAsText("freed", {library, api, own, library, library, bare, library}, ""),
            "freed by sycl::free:\n  #0 work at a.cpp:3:4\n  ... 2 frames of libraries\n"
            "  #3 main (a.out+0x3)\n");
}

[[gnu::noinline]] HostStack recordOneLevelDown() { return recordHostStack(); }

TEST(Stacks, AreSharedOnlyIfEqual) {
  expectClean([](Session &) {
    std::vector<HostStack> stacks;
    for (int i = 0; i < 2; ++i) {
      stacks.push_back(recordOneLevelDown());
      stacks.push_back(recordOneLevelDown());
    }
    EXPECT_NE(*stacks[0], *stacks[1]);
    EXPECT_EQ(stacks[0], stacks[2]);
    EXPECT_EQ(stacks[1], stacks[3]);
  });
}

} // namespace
} // namespace emu::test
