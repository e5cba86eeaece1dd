// Each check, with a tiny faulty program and its clean twin.
#include "tests/session.h"

#include <cstdio>
#include <fstream>

namespace emu::test {
namespace {

void queryProperties(Session &s, void *chain,
                     ze_structure_type_t type = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES) {
  ze_device_properties_t properties = {type, chain};
  ze().Device.pfnGetProperties(s.device, &properties);
}

TEST(Descriptor, InputType) {
  expectFinding("descriptor: zeContextCreate: stype is 0x0, not ZE_STRUCTURE_TYPE_CONTEXT_DESC",
                [](Session &s, bool faulty) {
                  const ze_context_desc_t desc = {faulty ? ze_structure_type_t()
                                                         : ZE_STRUCTURE_TYPE_CONTEXT_DESC};
                  ze_context_handle_t context = nullptr;
                  if (ze().Context.pfnCreate(s.driver, &desc, &context) == ZE_RESULT_SUCCESS)
                    ze().Context.pfnDestroy(context);
                });
}

TEST(Descriptor, OutputType) {
  expectFinding("descriptor: .*stype is ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES",
                [](Session &s, bool faulty) {
                  queryProperties(s, nullptr,
                                  faulty ? ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES
                                         : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2);
                });
}

TEST(Descriptor, Cycle) {
  expectFinding("descriptor: .*is a cycle", [](Session &s, bool faulty) {
    ze_eu_count_ext_t units = {ZE_STRUCTURE_TYPE_EU_COUNT_EXT, faulty ? &units : nullptr};
    queryProperties(s, &units);
  });
}

TEST(Descriptor, WildLink) {
  expectFinding("descriptor: .*wild pointer 0x1000", [](Session &s, bool faulty) {
    queryProperties(s, faulty ? reinterpret_cast<void *>(0x1000) : nullptr);
  });
}

TEST(Descriptor, ExtensionOfAnotherStructure) {
  expectFinding("descriptor: .*MODULE_PROGRAM_EXP_DESC, which does not", [](Session &s, bool bad) {
    const auto unheardOf = ze_structure_type_t(0x30123);
    ze_base_desc_t link = {bad ? ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC : unheardOf};
    queryProperties(s, &link);
  });
}

TEST(Descriptor, ExtensionTwice) {
  expectFinding("descriptor: .*EU_COUNT_EXT twice", [](Session &s, bool faulty) {
    ze_eu_count_ext_t last = {ZE_STRUCTURE_TYPE_EU_COUNT_EXT}, first = {last.stype, &last};
    queryProperties(s, faulty ? &first : &last);
  });
}

TEST(Descriptor, EventOutsidePool) {
  expectFinding("descriptor: .*index 1 is outside event pool 1", [](Session &s, bool faulty) {
    const ze_event_desc_t desc = {ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, faulty};
    ze_event_handle_t event = nullptr;
    if (ze().Event.pfnCreate(s.pool(), &desc, &event) == ZE_RESULT_SUCCESS)
      ze().Event.pfnDestroy(event);
  });
}

TEST(Descriptor, IgnoredWithoutChecks) {
  expectClean([](Session &s) { queryProperties(s, nullptr, {}); }, {{"SYCL_EMU_CHECKS", "0"}});
}

TEST(Lifetime, UseAfterDestroy) {
  expectFinding("handle-lifetime: zeEventHostSignal: event 1 was already destroyed",
                [](Session &s, bool faulty) {
                  const auto old = s.event();
                  s.release(old);
                  const auto fresh = s.event();
                  ze().Event.pfnHostSignal(faulty ? old : fresh);
                });
}

TEST(Lifetime, HandleOfAnotherKind) {
  expectFinding("handle-lifetime: .*event pool 1 is no event handle", [](Session &s, bool faulty) {
    ze().Event.pfnHostSignal(faulty ? reinterpret_cast<ze_event_handle_t>(s.pool()) : s.event());
  });
}

TEST(Lifetime, PoolBeforeEvent) {
  expectFinding("handle-lifetime: .*event pool 1 is destroyed before its event 1",
                [](Session &s, bool faulty) {
                  const auto pool = s.pool();
                  const auto event = s.event(pool);
                  s.release(faulty ? static_cast<void *>(pool) : event);
                });
}

TEST(Lifetime, AContextTakesItsObjectsWithIt) {
  expectFinding("handle-lifetime: .*context 1 was destroyed before its event pool 1",
                [](Session &s, bool faulty) {
                  if (const auto pool = s.pool(); !faulty)
                    s.disown(pool);
                  ok(s.release(s.context));
                });
}

TEST(Lifetime, AnAdapterIsKnownByWhatItAsksFor) {
  expectExit(0, "^$", [] {
    Session s;
    void *function = nullptr;
    ze().Driver.pfnGetExtensionFunctionAddress(s.driver, "zeIntelGetDriverVersionString",
                                               &function);
    const auto pool = s.pool();
    s.disown(s.event(pool));
    ok(s.release(pool));
  });
}

TEST(Lifetime, AModuleMayOutliveItsContext) {
  expectClean([](Session &s) {
    s.kernel("appendDigit");
    ok(s.release(s.context));
  });
}

TEST(Lifetime, ListInUse) {
  expectFinding("handle-lifetime: .*command list 1 is in use", [](Session &s, bool faulty) {
    const auto list = s.immediateList();
    const auto gate = s.event();
    s.launch(list, "appendDigit", s.shared(), 1, nullptr, gate);
    if (faulty)
      ze().CommandList.pfnDestroy(list);
    ze().Event.pfnHostSignal(gate);
    finish(list);
  });
}

TEST(Lifetime, RecordedEventDestroyed) {
  expectFinding("handle-lifetime: .*command list 1 uses event 1", [](Session &s, bool faulty) {
    auto list = s.regularList();
    const auto event = s.event();
    ze().CommandList.pfnAppendSignalEvent(list, event);
    ze().CommandList.pfnClose(list);
    if (faulty)
      s.release(event);
    ze().CommandQueue.pfnExecuteCommandLists(s.queue(), 1, &list, nullptr);
  });
}

TEST(Lifetime, OpenListExecuted) {
  expectFinding("handle-lifetime: .*has not been closed", [](Session &s, bool faulty) {
    auto list = s.regularList();
    if (!faulty)
      ze().CommandList.pfnClose(list);
    ze().CommandQueue.pfnExecuteCommandLists(s.queue(), 1, &list, nullptr);
  });
}

TEST(Leaks, WarnUnlessAskedToFail) {
  const auto leak = [] {
    Session s;
    s.disown(s.shared(28));
  };
  const std::string what = "handle-lifetime: leaked at exit: 1 allocation of shared USM .28 bytes";
  expectExit(0, "^sycl-emu: warning: " + what, leak);
  expectExit(1, "^sycl-emu: error: " + what, leak, {{"SYCL_EMU_LEAKS_ARE_ERRORS", "1"}});
  expectExit(0, "leaked at exit: 1 context", [] { std::exit(Session().context == nullptr); });
}

TEST(Argument, Size) {
  for (const std::size_t size : {3, 5})
    expectFinding("kernel-argument: .*argument 1 is given . bytes, but its parameter has 4\n"
                  "  kernel: appendDigit",
                  [=](Session &s, bool faulty) {
                    ze().Kernel.pfnSetArgumentValue(s.kernel("appendDigit"), 1, faulty ? size : 4,
                                                    "value");
                  });
}

TEST(Argument, Index) {
  expectFinding("kernel-argument: .*argument 2 does not exist", [](Session &s, bool faulty) {
    ze().Kernel.pfnSetArgumentValue(s.kernel("appendDigit"), faulty ? 2 : 1, 4, "abc");
  });
}

void launchWithLocalMemory(Session &s, bool setArgument) {
  const auto kernel = s.kernel("needsMuch");
  const ze_group_count_t groups = {1, 1, 1};
  if (setArgument)
    ze().Kernel.pfnSetArgumentValue(kernel, 0, 64, nullptr);
  ze().CommandList.pfnAppendLaunchKernel(s.regularList(), kernel, &groups, nullptr, 0, nullptr);
}

TEST(Argument, Unset) {
  expectFinding("kernel-argument: .*argument 0 was never set",
                [](Session &s, bool faulty) { launchWithLocalMemory(s, !faulty); });
}

TEST(DeviceLimit, Fp64) {
  expectFinding("device-limit: .*uses fp64",
                [](Session &s, bool faulty) {
                  if (faulty)
                    launchWithLocalMemory(s, true);
                },
                {{"SYCL_EMU_TOPOLOGY", "fp64=0"}});
}

TEST(Unsupported, ExternalMemory) {
  expectFinding("unsupported: .*external memory", [](Session &s, bool faulty) {
    const ze_external_memory_import_fd_t import = {ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD};
    const ze_host_mem_alloc_desc_t desc = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC,
                                           faulty ? &import : nullptr};
    void *memory = nullptr;
    if (ze().Mem.pfnAllocHost(s.context, &desc, 8, 0, &memory) == ZE_RESULT_SUCCESS)
      ze().Mem.pfnFree(s.context, memory);
  });
}

TEST(Transfer, CopyPastTheEnd) {
  expectFinding("out-of-bounds: .*the destination of a copy .29 bytes.*28 bytes of device USM",
                [](Session &s, bool faulty) {
                  copy(s.immediateList(), s.onDevice(28), s.shared(64), faulty ? 29 : 28);
                });
}

TEST(Transfer, CopyFromBeforeTheStart) {
  expectFinding("out-of-bounds: .*the source of a copy.*offset -1", [](Session &s, bool faulty) {
    copy(s.immediateList(), s.shared(), s.onDevice(8) - faulty, 8);
  });
}

TEST(Transfer, CopyFarOutside) {
  expectFinding("out-of-bounds: .*is in no device allocation", [](Session &s, bool faulty) {
    copy(s.immediateList(), s.shared(), s.onDevice(8) + (faulty ? 1 << 24 : 0), 8);
  });
}

TEST(Transfer, FillOfFreedMemory) {
  expectFinding("use-after-free: .*the destination of a fill", [](Session &s, bool faulty) {
    char *old = s.onDevice(8);
    s.release(old);
    char *fresh = s.onDevice(8);
    ze().CommandList.pfnAppendMemoryFill(s.regularList(), faulty ? old : fresh, "x", 1, 8, nullptr,
                                         0, nullptr);
  });
}

TEST(Transfer, FreedWhileQueued) {
  expectFinding("use-after-free: the source of a copy", [](Session &s, bool faulty) {
    const auto list = s.immediateList();
    auto gate = s.event();
    char *from = s.onDevice(8);
    ze().CommandList.pfnAppendMemoryCopy(list, s.shared(), from, 8, nullptr, 1, &gate);
    if (faulty)
      s.release(from);
    ze().Event.pfnHostSignal(gate);
    finish(list);
  });
}

TEST(Transfer, RecordedBeforeItsMemoryWasGivenBack) {
  expectFinding("use-after-free: the destination of a copy .*freed after the command was appended",
                [](Session &s, bool faulty) {
                  auto list = s.regularList();
                  const auto queue = s.queue();
                  // More than the quarantine holds, so the next allocation reclaims it.
                  char *to = s.onDevice(32 << 20);
                  ze().CommandList.pfnAppendMemoryCopy(list, to, "x", 1, nullptr, 0, nullptr);
                  ze().CommandList.pfnClose(list);
                  if (faulty)
                    s.release(to);
                  s.onDevice(32 << 20);
                  ze().CommandQueue.pfnExecuteCommandLists(queue, 1, &list, nullptr);
                  ze().CommandQueue.pfnSynchronize(queue, forever);
                });
}

TEST(Free, Twice) {
  expectFinding("use-after-free: zeMemFree: .*already freed", [](Session &s, bool faulty) {
    if (void *memory = s.shared(); faulty)
      ze().Mem.pfnFree(s.context, memory);
  });
}

TEST(Free, Interior) {
  expectFinding("out-of-bounds: zeMemFree: .*not the start", [](Session &s, bool faulty) {
    char *memory = s.onDevice(8);
    s.disown(memory);
    ze().Mem.pfnFree(s.context, memory + faulty);
  });
}

TEST(AddressSpace, HostReadsDeviceMemory) {
  expectFinding("address-space: the host accessed device USM.*8 bytes of device USM.*offset 3",
                [](Session &s, bool faulty) {
                  const void *memory = faulty ? static_cast<void *>(s.onDevice(8)) : s.shared();
                  char byte = 0;
                  // In assembly, since a sanitizer would trip over this address first.
                  asm volatile("movb 3(%1), %0" : "=q"(byte) : "r"(memory));
                });
}

TEST(Findings, AreAlsoJson) {
  const std::string path = testing::TempDir() + "findings-" + std::to_string(getpid());
  expectFinding("out-of-bounds",
                [](Session &s, bool faulty) {
                  copy(s.immediateList(), s.shared(), s.onDevice(7), 7 + faulty);
                },
                {{"SYCL_EMU_FINDINGS", path}});
  std::ifstream file(path);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  EXPECT_TRUE(text.starts_with(R"({"severity":"error","kind":"out-of-bounds",)")) << text;
  EXPECT_TRUE(text.ends_with("\"size\":7}}\n")) << text;
  std::remove(path.c_str());
}

} // namespace
} // namespace emu::test
