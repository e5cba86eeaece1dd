// Building, linking and native binaries.
#include "core/module.h"
#include "tests/session.h"

namespace emu::test {
namespace {

std::string takeLog(ze_module_build_log_handle_t log) {
  char text[200];
  std::size_t size = sizeof text;
  ok(ze().ModuleBuildLog.pfnGetString(log, &size, text));
  ok(ze().ModuleBuildLog.pfnDestroy(log));
  return text;
}

std::string nativeBinary(ze_module_handle_t module) {
  std::size_t size = 0;
  ok(ze().Module.pfnGetNativeBinary(module, &size, nullptr));
  std::string binary(size, '\0');
  ok(ze().Module.pfnGetNativeBinary(module, &size, reinterpret_cast<uint8_t *>(binary.data())));
  return binary;
}

TEST(Module, ConstantsReachTheEngineAndGlobalsComeBack) {
  expectClean([](Session &s) {
    const std::uint32_t id = 7, value = 42;
    const void *values[] = {&value};
    const ze_module_constants_t constants = {1, &id, values};
    void *global = nullptr;
    ok(ze().Module.pfnGetGlobalPointer(s.module("kernels", &constants), "constant", nullptr,
                                       &global));
    std::uint32_t read = 0;
    ok(copy(s.immediateList(), &read, global, sizeof read));
    EXPECT_EQ(read, value);
  });
}

TEST(Module, NativeBinaryLoadsOnlyWhole) {
  expectClean([](Session &s) {
    const std::string binary = nativeBinary(s.module());
    s.kernel("appendDigit", s.module(binary));
    for (std::size_t size = 1; size < binary.size(); ++size) {
      const ze_module_desc_t desc = {ZE_STRUCTURE_TYPE_MODULE_DESC, nullptr,
                                     ZE_MODULE_FORMAT_NATIVE, size,
                                     reinterpret_cast<const uint8_t *>(binary.data())};
      ze_module_handle_t module = nullptr;
      ze_module_build_log_handle_t log = nullptr;
      EXPECT_EQ(ze().Module.pfnCreate(s.context, s.device, &desc, &module, &log),
                ZE_RESULT_ERROR_INVALID_NATIVE_BINARY);
      EXPECT_NE(takeLog(log), "");
    }
  });
}

TEST(Module, ImportsNeedLinking) {
  expectClean([](Session &s) {
    ze_module_handle_t modules[] = {s.module("importer"), s.module("exporter")};
    ze_module_build_log_handle_t log = nullptr;
    EXPECT_EQ(ze().Module.pfnDynamicLink(1, modules, &log), ZE_RESULT_ERROR_MODULE_LINK_FAILURE);
    EXPECT_EQ(takeLog(log), "unresolved symbols: helper");
    ok(ze().Module.pfnDynamicLink(2, modules, nullptr));
    s.kernel("appendDigit", modules[0]);
  });
}

TEST(Module, SuggestedGroupsDivideTheRange) {
  const EngineInfo engine = {.maxGroupSize = 1024};
  EXPECT_EQ(suggestGroupSize({}, engine, {4096, 2, 1}), (Extent{256, 1, 1}));
  EXPECT_EQ(suggestGroupSize({}, engine, {6, 100, 7}), (Extent{6, 25, 1}));
  EXPECT_EQ(suggestGroupSize({}, engine, {257, 0, 3}), (Extent{1, 1, 3}));
}

} // namespace
} // namespace emu::test
