#include "engines/engines.h"

#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <random>
#include <thread>

namespace emu {
namespace {

Bytes moduleNamed(const std::string &name) {
  std::ifstream file(MODULE_FOLDER "/" + name + ".spv", std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

void runOn(Program &program, const void *pointer) {
  const auto bytes = std::as_bytes(std::span(&pointer, 1));
  EXPECT_TRUE(program.run({.arguments = {{Bytes(bytes.begin(), bytes.end())}}}));
}

int incremented(Engine &engine, int value, int step) {
  runOn(*engine.build({{moduleNamed("increment"), {{7, &step}}}}), &value);
  return value;
}

/// Unique, so that the compiler is asked and not the cache.
int freshStep() { return std::random_device()() % 1'000'000'000; }

TEST(Program, TakesSpecializationConstants) {
  const auto engine = makeCpuEngine(noChecks);
  EXPECT_EQ(incremented(*engine, 40, 2), 42);
  EXPECT_EQ(incremented(*engine, 40, -5), 35);
}

TEST(Program, RunsUntypedPointersAndFusedMultiplyAdd) {
  // (1 + e)(1 - e) - 1 is -e * e, and 0 if the product is rounded first.
  constexpr float e = 0x1p-20F;
  std::array<float, 5> values = {1 + e, 1 - e, -1, 99, 99};
  runOn(*makeCpuEngine(noChecks)->build({{moduleNamed("untyped_fma")}}), values.data());
  EXPECT_EQ(values[3], -e * e);
  EXPECT_EQ(values[4], 1 - e);
}

TEST(Program, AnUnknownExtensionIsAFindingThatNamesIt) {
  Bytes module = moduleNamed("untyped_fma");
  const std::string_view text(reinterpret_cast<const char *>(module.data()), module.size());
  module[text.find("SPV_KHR_fma") + 8] = std::byte{'x'};
  // A new extension comes with a new capability. This is the number of FMAKHR.
  module[text.find(std::string_view("\x8e\x17\0\0", 4)) + 1] = std::byte{0x7f};
  const auto build = [&] {
    EXPECT_THROW(makeCpuEngine(noChecks)->build({{module}}), BuildError);
    std::abort();
  };
  // In a process of its own, since a finding changes the exit status.
  EXPECT_DEATH(build(), "error: unsupported: the module uses the SPIR-V extension SPV_KHR_xma");
}

TEST(Program, BuildsAfterTheIdleCompilerHasLeft) {
  const auto engine = makeCpuEngine(noChecks);
  for (const int step : {freshStep(), freshStep()}) {
    EXPECT_EQ(incremented(*engine, 1, step), 1 + step);
    std::this_thread::sleep_for(std::chrono::milliseconds(700));
  }
}

TEST(Program, AModuleCutShortIsABuildErrorWithALog) {
  const auto engine = makeCpuEngine(noChecks);
  for (const std::size_t size : {0, 3, 20, 41, 100, 200}) {
    Bytes module = moduleNamed("increment");
    module.resize(size);
    try {
      engine->build({{module}});
      ADD_FAILURE() << size << " bytes were accepted";
    } catch (const BuildError &error) {
      EXPECT_NE(std::string(error.what()).find("SPIR-V"), std::string::npos) << error.what();
    }
  }
}

TEST(Program, DamagedModulesDoNoHarm) {
  const auto engine = makeCpuEngine(noChecks);
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 60; ++trial) {
    Bytes module = moduleNamed("increment");
    module[random() % module.size()] = std::byte(random());
    try {
      engine->build({{module}});
    } catch (const BuildError &error) {
      EXPECT_STRNE(error.what(), "");
      ++refused;
    }
  }
  EXPECT_GT(refused, 30);
  const int step = freshStep();
  EXPECT_EQ(incremented(*engine, 0, step), step);
}

} // namespace
} // namespace emu
