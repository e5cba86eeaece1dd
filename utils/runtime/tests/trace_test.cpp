// --trace shows what a call was given, and what it gave back.
#include "tests/session.h"

namespace emu::test {
namespace {

const Environment traced = {{"SYCL_EMU_TRACE", "1"}};

TEST(Trace, ShowsStructuresExtensionsAndOutputs) {
  expectExit(
      0,
      R"(zeMemAllocDevice\(hContext=context [0-9]+, device_desc=&\{)"
      R"(stype=ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, pNext=\{)"
      R"(stype=ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, )"
      R"(flags=ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE\}, flags=0, ordinal=0\}, )"
      R"(size=28, alignment=0, hDevice=device [0-9]+, pptr=&0x[0-9a-f]+\) = ZE_RESULT_SUCCESS)",
      [] {
        const Session session;
        const ze_relaxed_allocation_limits_exp_desc_t relaxed = {
            ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, nullptr,
            ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
        const ze_device_mem_alloc_desc_t desc = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, &relaxed};
        void *memory = nullptr;
        ok(ze().Mem.pfnAllocDevice(session.context, &desc, 28, 0, session.device, &memory));
        ok(ze().Mem.pfnFree(session.context, memory));
      },
      traced);
}

TEST(Trace, ShowsArraysArgumentsAndWaits) {
  expectExit(
      0,
      R"(argSize=4, pArgValue=&0x2a\).*numWaitEvents=1, phWaitEvents=\[event 1\].*)"
      R"(zeCommandListHostSynchronize\([^)]*\) \.\.\..*HostSynchronize\([^)]*\) = ZE_RESULT_SUCCESS)",
      [] {
        Session session;
        const auto list = session.immediateList();
        const auto event = session.event();
        ok(ze().Event.pfnHostSignal(event));
        session.launch(list, "appendDigit", session.shared(), 42, nullptr, event);
        ok(finish(list));
      },
      traced);
}

TEST(Trace, SurvivesAWildChainAndNamesTheError) {
  expectExit(
      1, R"(pNext=0x1238, .*phEventPool=0x[0-9a-f]+\) = ZE_RESULT_ERROR_INVALID_ARGUMENT)",
      [] {
        const Session session;
        const ze_event_pool_desc_t desc = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                           reinterpret_cast<void *>(0x1238), 0, 1};
        ze_event_pool_handle_t pool = nullptr;
        ze().EventPool.pfnCreate(session.context, &desc, 0, nullptr, &pool);
      },
      traced);
}

} // namespace
} // namespace emu::test
