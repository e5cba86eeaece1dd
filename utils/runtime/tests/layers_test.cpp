// A folder of the runtime includes only folders below it, so that there is no cycle.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>

namespace emu {
namespace {

namespace fs = std::filesystem;

/// A check of kernels has a half in the compiler and a half in the engine, and is above both.
const std::map<std::string, int> layers = {{"settings", 0}, {"support", 0},       {"trace", 2},
                                           {"core", 1},     {"checks", 2},        {"compiler", 2},
                                           {"engines", 3},  {"kernel_checks", 4}, {"api", 5},
                                           {"faults", 6},   {"library", 7},       {"launcher", 7}};

TEST(Layers, IncludesOnlyPointDown) {
  std::size_t includes = 0;
  for (const fs::path &file : fs::recursive_directory_iterator(RUNTIME_SOURCES)) {
    const fs::path relative = file.lexically_relative(RUNTIME_SOURCES);
    if ((file.extension() != ".h" && file.extension() != ".cpp") ||
        std::count(relative.begin(), relative.end(), "tests") > 0)
      continue;
    const std::string from = *relative.begin();
    ASSERT_TRUE(layers.contains(from)) << from << " has no layer";
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
      constexpr std::string_view directive = "#include \"";
      const std::size_t slash = line.find('/');
      if (!line.starts_with(directive) || slash == line.npos)
        continue;
      const std::string to = line.substr(directive.size(), slash - directive.size());
      ++includes;
      if (to != from && layers.contains(to)) {
        EXPECT_LT(layers.at(to), layers.at(from)) << relative << " has " << line;
      }
    }
  }
  EXPECT_GT(includes, 100U);
}

} // namespace
} // namespace emu
