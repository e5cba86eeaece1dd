#include "engines/engines.h"

#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <random>
#include <thread>

namespace emu {
namespace {

Bytes incrementModule() {
  std::ifstream file(INCREMENT_MODULE, std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

int incremented(Engine &engine, int value, int step) {
  const std::unique_ptr<Program> program = engine.build({{incrementModule(), {{7, &step}}}});
  const int *pointer = &value;
  const auto bytes = std::as_bytes(std::span(&pointer, 1));
  EXPECT_TRUE(program->run({.arguments = {{Bytes(bytes.begin(), bytes.end())}}}));
  return value;
}

/// Unique, so that the compiler is asked and not the cache.
int freshStep() { return std::random_device()() % 1'000'000'000; }

TEST(Program, TakesSpecializationConstants) {
  const auto engine = makeCpuEngine(false);
  EXPECT_EQ(incremented(*engine, 40, 2), 42);
  EXPECT_EQ(incremented(*engine, 40, -5), 35);
}

TEST(Program, BuildsAfterTheIdleCompilerHasLeft) {
  const auto engine = makeCpuEngine(false);
  for (const int step : {freshStep(), freshStep()}) {
    EXPECT_EQ(incremented(*engine, 1, step), 1 + step);
    std::this_thread::sleep_for(std::chrono::milliseconds(700));
  }
}

TEST(Program, AModuleCutShortIsABuildErrorWithALog) {
  const auto engine = makeCpuEngine(false);
  for (const std::size_t size : {0, 3, 20, 41, 100, 200}) {
    Bytes module = incrementModule();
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
  const auto engine = makeCpuEngine(false);
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 60; ++trial) {
    Bytes module = incrementModule();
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
