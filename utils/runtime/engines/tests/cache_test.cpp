#include "engines/common/cache.h"
#include "engines/common/tool_identity.h"
#include "support/subprocess.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <thread>
#include <unistd.h>

namespace emu {
namespace {

namespace fs = std::filesystem;

class KernelCache : public testing::Test {
protected:
  ~KernelCache() override { fs::remove_all(folder); }

  std::vector<fs::path> files() const {
    std::vector<fs::path> found;
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder))
      if (entry.is_regular_file())
        found.push_back(entry);
    return found;
  }

  static constexpr std::uint64_t limit = 64 * 1024;
  const fs::path folder = fs::temp_directory_path() / ("kernels-" + std::to_string(getpid()));
  const Cache cache{folder, limit};
  const std::string key = contentHash("key");
};

TEST_F(KernelCache, ADamagedEntryIsAMiss) {
  for (const std::size_t size : {0, 10, 40, 100}) {
    cache.store(key, "some machine code");
    EXPECT_EQ(cache.find(key), "some machine code");
    fs::resize_file(files().at(0), size);
    EXPECT_EQ(cache.find(key), std::nullopt);
  }
}

TEST_F(KernelCache, StaysWithinItsLimitAndSparesOtherFiles) {
  cache.store(key, "");
  const fs::path foreign = files().at(0).replace_filename("notes.txt");
  std::ofstream(foreign) << "";
  for (int i = 0; i < 500; ++i)
    cache.store(contentHash(std::to_string(i)), std::string(1000, 'x'));
  std::uint64_t total = 0;
  for (const fs::path &file : files())
    total += fs::file_size(file);
  EXPECT_LE(total, limit);
  EXPECT_GT(total, limit / 2);
  EXPECT_TRUE(fs::exists(foreign));
}

TEST_F(KernelCache, ReadersSeeWholeEntriesWhileOthersWrite) {
  cache.store(key, std::string(300, 'a'));
  std::vector<std::jthread> threads;
  for (const char letter : {'a', 'b', 'c', 'd'})
    threads.emplace_back([&, letter] {
      for (int i = 0; i < 100; ++i) {
        cache.store(key, std::string(300, letter));
        const std::string found = cache.find(key).value_or("a miss");
        EXPECT_EQ(found, std::string(300, found[0]));
      }
    });
}

TEST_F(KernelCache, AFolderThatCannotBeMadeIsAlwaysAMiss) {
  const Cache nowhere("/dev/null/kernels", limit);
  nowhere.store(key, "code");
  EXPECT_EQ(nowhere.find(key), std::nullopt);
}

TEST_F(KernelCache, TheIdentityOfTheToolsChangesWithEachOfThem) {
  fs::create_directories(folder);
  const std::vector<fs::path> tools = {folder / "compiler", folder / "libdevice"};
  std::set<std::string> seen;
  for (const fs::path &tool : tools) {
    std::ofstream(tool) << "old";
    EXPECT_TRUE(seen.insert(toolIdentity(tools, cache)).second) << "made " << tool;
    std::ofstream(tool) << "new";
    fs::last_write_time(tool, fs::last_write_time(tool) + std::chrono::seconds(1));
    EXPECT_TRUE(seen.insert(toolIdentity(tools, cache)).second) << "rewrote " << tool;
    EXPECT_FALSE(seen.insert(toolIdentity(tools, cache)).second);
  }
  const std::string atHome = toolIdentity(tools, cache);
  fs::remove(tools[0]);
  EXPECT_EQ(toolIdentity(tools, cache), atHome) << "a bundle has no compiler";
}

TEST(CompilerTools, IncludeTheLibrariesThatTheTranslatorLoads) {
  const std::vector<fs::path> tools = compilerTools();
  const MemoryFile nothing, listing;
  ASSERT_EQ(Process({"ldd", tools[1]}, nothing.descriptor, listing.descriptor).finish(),
            std::nullopt);
  std::istringstream words(listing.content());
  int libraries = 0;
  for (fs::path word; words >> word;)
    if (word.is_absolute() && word.filename().string().starts_with("libLLVM")) {
      ++libraries;
      EXPECT_TRUE(std::ranges::any_of(tools, [&](const fs::path &tool) {
        return fs::exists(tool) && fs::equivalent(tool, word);
      })) << word;
    }
  EXPECT_EQ(libraries, 2);
}

} // namespace
} // namespace emu
