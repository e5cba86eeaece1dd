// The specification's "must" statements about how objects are paired and calls are shaped.
#include "tests/session.h"

namespace emu::test {
namespace {

const auto &lists() { return ze().CommandList; }
const Environment twoCards = {{"SYCL_EMU_TOPOLOGY", "devices=2"}};
const Environment copyEngine = {{"SYCL_EMU_TOPOLOGY", "copy-engines=1"}};

ze_command_list_handle_t listOfGroup(Session &s, std::uint32_t ordinal) {
  const ze_command_list_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, nullptr, ordinal};
  ze_command_list_handle_t list = nullptr;
  lists().pfnCreate(s.context, s.device, &desc, &list);
  return list;
}

TEST(Rules, FillPatterns) {
  for (const auto &[pattern, size, why] :
       {std::tuple(3, 12, "no power of two"), {4, 10, "no whole number"}})
    expectFinding(std::string("invalid-call: .*") + why, [=](Session &s, bool faulty) {
      lists().pfnAppendMemoryFill(s.regularList(), s.shared(16), "abcd", faulty ? pattern : 4,
                                  faulty ? size : 12, nullptr, 0, nullptr);
    });
  expectExit(0, "^sycl-emu: warning: invalid-call: .*not aligned", [] {
    Session s;
    ok(lists().pfnAppendMemoryFill(s.regularList(), s.onDevice(8) + 2, "abcd", 4, 4, nullptr, 0,
                                   nullptr));
  });
}

TEST(Rules, RegionsDoNotOverlap) {
  expectFinding("invalid-call: .*overlaps its source", [](Session &s, bool faulty) {
    char *image = s.onDevice(64);
    const ze_copy_region_t to = {0, 0, 0, 16, 2, 0}, from = {faulty ? 15U : 16U, 0, 0, 16, 2, 0};
    lists().pfnAppendMemoryCopyRegion(s.regularList(), image, &to, 32, 0, image, &from, 32, 0,
                                      nullptr, 0, nullptr);
  });
}

TEST(Rules, AnIndexHoldsOneEvent) {
  expectFinding("invalid-call: .*index 0 of event pool 1 is in use", [](Session &s, bool faulty) {
    const auto pool = s.pool();
    if (const auto first = s.event(pool); !faulty)
      s.release(first);
    const ze_event_desc_t desc = {ZE_STRUCTURE_TYPE_EVENT_DESC};
    if (ze_event_handle_t event = nullptr; !ze().Event.pfnCreate(pool, &desc, &event))
      ze().Event.pfnDestroy(event);
  });
}

TEST(Rules, TimestampsAreAskedForInAdvance) {
  expectFinding("invalid-call: .*flag for kernel timestamps", [](Session &s, bool faulty) {
    const ze_event_counter_based_desc_t desc = {
        ZE_STRUCTURE_TYPE_EVENT_COUNTER_BASED_DESC, nullptr,
        faulty ? 0U : unsigned(ZE_EVENT_COUNTER_BASED_FLAG_DEVICE_TIMESTAMP)};
    ze_event_handle_t event = nullptr;
    ok(ze().Event.pfnCounterBasedCreate(s.context, s.device, &desc, &event));
    ze_kernel_timestamp_result_t times;
    ze().Event.pfnQueryKernelTimestamp(event, &times);
    ze().Event.pfnDestroy(event);
  });
}

TEST(Rules, CounterBasedEventsNeedOrder) {
  expectFinding("invalid-call: .*is counter-based", [](Session &s, bool faulty) {
    lists().pfnAppendSignalEvent(s.regularList(!faulty), s.event(s.pool(true)));
  });
}

TEST(Rules, ObjectsStayInTheirContext) {
  const std::string finding = "invalid-call: .* belongs to another context than ";
  expectFinding(finding, [](Session &s, bool faulty) {
    Session other;
    lists().pfnAppendBarrier(s.regularList(), (faulty ? other : s).event(), 0, nullptr);
  });
  expectFinding(finding, [](Session &s, bool faulty) {
    Session other;
    auto list = (faulty ? other : s).regularList();
    lists().pfnClose(list);
    ze().CommandQueue.pfnExecuteCommandLists(s.queue(), 1, &list, nullptr);
  });
}

TEST(Rules, MemoryStaysInItsContext) {
  expectFinding("address-space: .*source of a copy .* shared USM that belongs to another context",
                [](Session &s, bool faulty) {
                  Session other;
                  lists().pfnAppendMemoryCopyFromContext(s.regularList(), s.shared(),
                                                         (faulty ? s : other).context,
                                                         other.shared(), 8, nullptr, 0, nullptr);
                });
  expectFinding("address-space: of device USM that belongs to another context",
                [](Session &s, bool faulty) {
                  Session other;
                  const auto list = s.immediateList();
                  s.launch(list, "readBytes", (faulty ? other : s).onDevice(4), 4);
                  finish(list);
                });
}

TEST(Rules, AnotherCardsMemoryNeedsPeerAccess) {
  const auto readFromPeer = [] {
    Session s;
    char *memory = s.onDevice(4);
    s.device = Session(1).device;
    const auto list = s.immediateList();
    s.launch(list, "readBytes", memory, 4);
    finish(list);
  };
  expectExit(1, "address-space: .*no peer access", readFromPeer,
             {{"SYCL_EMU_TOPOLOGY", "devices=2,peer-access=0"}});
  for (const char *topology : {"devices=2", "tiles=2,peer-access=0"})
    expectExit(0, "^$", readFromPeer, {{"SYCL_EMU_TOPOLOGY", topology}});
}

TEST(Rules, OrdinalsExistAndMatch) {
  expectExit(1, "invalid-call: .*no command queue group", [] {
    Session s;
    listOfGroup(s, 1);
  });
  expectFinding(
      "invalid-call: .*has ordinal 1, and command queue 1 has ordinal 0",
      [](Session &s, bool faulty) {
        auto list = listOfGroup(s, faulty);
        lists().pfnClose(list);
        ze().CommandQueue.pfnExecuteCommandLists(s.queue(), 1, &list, nullptr);
        lists().pfnDestroy(list);
      },
      copyEngine);
}

TEST(Rules, KernelsNeedTheirCardAndAComputeEngine) {
  const auto launch = [](ze_command_list_handle_t list, ze_kernel_handle_t kernel) {
    const ze_group_count_t groups = {1, 1, 1};
    ze().Kernel.pfnSetArgumentValue(kernel, 0, 64, nullptr);
    lists().pfnAppendLaunchKernel(list, kernel, &groups, nullptr, 0, nullptr);
    lists().pfnDestroy(list);
  };
  expectFinding(
      "invalid-call: .*is for a copy engine",
      [&](Session &s, bool faulty) { launch(listOfGroup(s, faulty), s.kernel("needsMuch")); },
      copyEngine);
  expectFinding(
      "invalid-call: .*was built for another device",
      [&](Session &s, bool faulty) {
        const auto kernel = s.kernel("needsMuch");
        s.device = Session(faulty).device;
        launch(listOfGroup(s, 0), kernel);
      },
      twoCards);
}

TEST(Rules, UnknownFlags) {
  expectFinding("descriptor: zeKernelSetIndirectAccess: flags is 0x8", [](Session &s, bool faulty) {
    ze().Kernel.pfnSetIndirectAccess(s.kernel("needsMuch"), faulty ? 8 : 7);
  });
}

} // namespace
} // namespace emu::test
