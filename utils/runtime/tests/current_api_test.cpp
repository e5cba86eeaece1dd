// The calls of API 1.14 and later, and the cards that the emulator poses as.
#include "tests/session.h"

extern "C" ze_result_t zeGetCommandListProcAddrTable(ze_api_version_t,
                                                     ze_command_list_dditable_t *);

namespace emu::test {
namespace {

Environment machineOf(const char *topology) { return {{"SYCL_EMU_TOPOLOGY", topology}}; }

ze_result_t launchWith(Session &s, const char *kernel, std::vector<void *> arguments,
                       std::uint32_t groupSize = 1) {
  const auto list = s.immediateList();
  const ze_result_t result = ze().CommandList.pfnAppendLaunchKernelWithArguments(
      list, s.kernel(kernel), {1, 1, 1}, {groupSize, 1, 1}, arguments.data(), nullptr, nullptr, 0,
      nullptr);
  finish(list);
  return result;
}

TEST(CurrentApi, LaunchesWithArguments) {
  const auto appendSeven = [](ze_result_t result, std::uint64_t digits) {
    return [=](Session &s) {
      std::uint64_t *target = s.shared();
      std::uint32_t digit = 7;
      EXPECT_EQ(launchWith(s, "appendDigit", {&target, &digit}), result);
      EXPECT_EQ(*target, digits);
    };
  };
  expectClean(appendSeven(ZE_RESULT_SUCCESS, 7));
  expectClean(appendSeven(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, 0), machineOf("api=1.6"));
  expectClean(appendSeven(ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY, 0),
              {{"SYCL_EMU_INJECT", "launch-fails"}});
}

TEST(CurrentApi, TheDefaultContextIsTheDrivers) {
  expectFinding("invalid-call: .*default context", [](Session &s, bool faulty) {
    s.context = ze().Driver.pfnGetDefaultContext(s.driver);
    EXPECT_EQ(ze().Driver.pfnGetDefaultContext(s.driver), s.context);
    s.shared();
    if (faulty)
      ze().Context.pfnDestroy(s.context);
  });
}

TEST(CurrentApi, AHostFunctionRunsInItsTurn) {
  expectClean([](Session &s) {
    const auto list = s.immediateList();
    std::uint64_t *digits = s.shared();
    s.launch(list, "appendDigit", digits, 1);
    const auto twice = [](void *value) { *static_cast<std::uint64_t *>(value) *= 2; };
    ok(ze().CommandList.pfnAppendHostFunction(list, twice, digits, nullptr, nullptr, 0, nullptr));
    s.launch(list, "appendDigit", digits, 3);
    ok(finish(list));
    EXPECT_EQ(*digits, 23U);
  });
}

TEST(CurrentApi, AnOldLoadersTableIsNotOverrun) {
  expectClean([](Session &) {
    ze_command_list_dditable_t table = {};
    ok(zeGetCommandListProcAddrTable(ZE_API_VERSION_1_13, &table));
    EXPECT_NE(table.pfnIsImmediate, nullptr);
    EXPECT_EQ(table.pfnAppendLaunchKernelWithArguments, nullptr);
  });
}

TEST(Cards, LocalMemoryPastTheLimitIsAFinding) {
  for (const auto &[topology, limit] :
       {std::pair("fp64=1", 128 << 10), {"gpu=dg2,fp64=1", 64 << 10}, {"gpu=bmg", 128 << 10}})
    expectFinding(
        "device-limit: .*local memory, and the device has " + std::to_string(limit),
        [limit](Session &s, bool faulty) {
          std::size_t bytes = limit + faulty;
          launchWith(s, "needsMuch", {&bytes}, 2);
        },
        machineOf(topology));
}

TEST(Cards, PonteVecchioHasNoAtomicsOnHostUsm) {
  const auto addOnHost = [] {
    Session s;
    const ze_host_mem_alloc_desc_t desc = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    void *memory = nullptr;
    std::uint32_t bytes = 4;
    ok(ze().Mem.pfnAllocHost(s.context, &desc, bytes, 0, &memory));
    launchWith(s, "addAtomically", {&memory, &bytes});
    ze().Mem.pfnFree(s.context, memory);
  };
  expectExit(1, "address-space: .*no atomics on host memory", addOnHost, machineOf("gpu=pvc"));
  expectExit(0, "^$", addOnHost, machineOf("gpu=bmg"));
}

} // namespace
} // namespace emu::test
