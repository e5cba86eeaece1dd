// Two processes share device USM and events through IPC handles (Level Zero, "Inter-Process
// Communication"). The second finds the first's memory where the first left it, and adds to it.
//
// REQUIRES: level_zero_dev_kit, emulator && !level_zero_v2_adapter
// RUN: %clangxx %s %level_zero_options -o %t.out
// RUN: sycl-emu --leaks-are-errors %t.out | FileCheck %s
// RUN: sycl-emu --no-checks %t.out | FileCheck %s
// CHECK: ab--ef-- becomes ab--efab
//
// A file descriptor carries memory too: here out of device USM, and into physical memory.
// RUN: sycl-emu --leaks-are-errors %t.out descriptor | FileCheck %s --check-prefix=DESCRIPTOR
// DESCRIPTOR: the file has exported, and the mapping has exported
//
// RUN: not sycl-emu %t.out overrun 2>&1 | FileCheck %s --check-prefix=BOUNDS
// BOUNDS: out-of-bounds: {{.*}} (3 bytes) leaves its allocation
// RUN: not sycl-emu %t.out free 2>&1 | FileCheck %s --check-prefix=FREE
// FREE: invalid-call: zeMemFree: the memory is another process's
// RUN: not sycl-emu %t.out stale 2>&1 | FileCheck %s --check-prefix=STALE
// STALE: handle-lifetime: zeMemOpenIpcHandle: {{.*}} what it stood for is gone

#include <level_zero/ze_api.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <sys/wait.h>
#include <unistd.h>

void ok(ze_result_t result) {
  if (result != ZE_RESULT_SUCCESS)
    std::exit(1);
}

struct Handles {
  ze_ipc_mem_handle_t memory;
  ze_ipc_event_pool_handle_t pool;
};

struct Process {
  Process() {
    uint32_t one = 1;
    ze_driver_handle_t driver = nullptr;
    const ze_context_desc_t contextDesc = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    const ze_command_queue_desc_t listDesc = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
    ok(zeInit(0));
    ok(zeDriverGet(&one, &driver));
    ok(zeDeviceGet(driver, &one, &device));
    ok(zeContextCreate(driver, &contextDesc, &context));
    ok(zeCommandListCreateImmediate(context, device, &listDesc, &list));
  }
  ~Process() {
    ok(zeCommandListDestroy(list));
    ok(zeContextDestroy(context));
  }

  void createEvents() {
    for (uint32_t index = 0; index < 2; ++index) {
      const ze_event_desc_t desc = {ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, index};
      ok(zeEventCreate(pool, &desc, index == 0 ? &written : &answered));
    }
  }
  void finish() const {
    ok(zeCommandListHostSynchronize(list, UINT64_MAX));
    ok(zeEventDestroy(written));
    ok(zeEventDestroy(answered));
  }
  void copy(void *to, const void *from, std::size_t size, ze_event_handle_t after,
            ze_event_handle_t signal) const {
    ok(zeCommandListAppendMemoryCopy(list, to, from, size, signal, after ? 1 : 0, &after));
  }

  ze_device_handle_t device = nullptr;
  ze_context_handle_t context = nullptr;
  ze_command_list_handle_t list = nullptr;
  ze_event_pool_handle_t pool = nullptr;
  ze_event_handle_t written = nullptr, answered = nullptr;
  char *memory = nullptr;
};

void offer(int pipe, std::string_view fault) {
  Process p;
  const ze_device_mem_alloc_desc_t memoryDesc = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  const ze_event_pool_desc_t poolDesc = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr,
                                         ZE_EVENT_POOL_FLAG_IPC | ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                         2};
  ok(zeMemAllocDevice(p.context, &memoryDesc, 8, 0, p.device,
                      reinterpret_cast<void **>(&p.memory)));
  ok(zeEventPoolCreate(p.context, &poolDesc, 0, nullptr, &p.pool));
  p.createEvents();
  p.copy(p.memory, "----ef--", 8, nullptr, nullptr);
  ok(zeCommandListHostSynchronize(p.list, UINT64_MAX));

  Handles handles;
  ok(zeMemGetIpcHandle(p.context, p.memory, &handles.memory));
  ok(zeEventPoolGetIpcHandle(p.pool, &handles.pool));
  if (fault == "stale")
    ok(zeMemFree(p.context, p.memory));
  if (write(pipe, &handles, sizeof handles) < 0 || !fault.empty())
    std::exit(wait(nullptr) > 0);

  char result[9] = {};
  p.copy(p.memory, "ab", 2, nullptr, p.written);
  p.copy(result, p.memory, 8, p.answered, nullptr);
  p.finish();
  std::printf("ab--ef-- becomes %s\n", result);
  ok(zeMemPutIpcHandle(p.context, handles.memory));
  ok(zeMemFree(p.context, p.memory));
  ok(zeEventPoolDestroy(p.pool));
}

void take(int pipe, std::string_view fault) {
  Handles handles;
  if (read(pipe, &handles, sizeof handles) != sizeof handles)
    std::exit(1);
  Process p;
  ok(zeMemOpenIpcHandle(p.context, p.device, handles.memory, 0,
                        reinterpret_cast<void **>(&p.memory)));
  ok(zeEventPoolOpenIpcHandle(p.context, handles.pool, &p.pool));
  p.createEvents();
  if (fault == "free")
    ok(zeMemFree(p.context, p.memory));
  // Longer than the proof of a deadlock takes, which the first process's wait is not.
  usleep(fault.empty() ? 500'000 : 0);
  p.copy(p.memory + 6, p.memory, fault == "overrun" ? 3 : 2, p.written, p.answered);
  p.finish();
  ok(zeMemCloseIpcHandle(p.context, p.memory));
  ok(zeEventPoolCloseIpcHandle(p.pool));
}

void passDescriptor() {
  constexpr std::size_t size = 64 << 10;
  constexpr auto opaque = ZE_EXTERNAL_MEMORY_TYPE_FLAG_OPAQUE_FD;
  const Process p;
  const ze_external_memory_export_desc_t exportable = {
      ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_DESC, nullptr, opaque};
  const ze_device_mem_alloc_desc_t desc = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, &exportable};
  ze_external_memory_export_fd_t file = {ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_FD, nullptr,
                                         opaque};
  ze_memory_allocation_properties_t properties = {ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES,
                                                  &file};
  void *usm = nullptr, *mapping = nullptr;
  ok(zeMemAllocDevice(p.context, &desc, size, 0, p.device, &usm));
  ok(zeMemGetAllocProperties(p.context, usm, &properties, nullptr));

  const ze_external_memory_import_fd_t imported = {ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD,
                                                   nullptr, opaque, file.fd};
  ze_physical_mem_desc_t physicalDesc = {ZE_STRUCTURE_TYPE_PHYSICAL_MEM_DESC, &imported, 0, size};
  ze_physical_mem_handle_t physical = nullptr;
  ok(zePhysicalMemCreate(p.context, p.device, &physicalDesc, &physical));
  ok(zeVirtualMemReserve(p.context, nullptr, size, &mapping));
  ok(zeVirtualMemMap(p.context, mapping, size, physical, 0, ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY));

  char inFile[9] = {}, inMapping[9] = {};
  p.copy(usm, "exported", 8, nullptr, nullptr);
  ok(zeCommandListAppendBarrier(p.list, nullptr, 0, nullptr));
  p.copy(inMapping, mapping, 8, nullptr, nullptr);
  ok(zeCommandListHostSynchronize(p.list, UINT64_MAX));
  if (pread(file.fd, inFile, 8, 0) == 8)
    std::printf("the file has %s, and the mapping has %s\n", inFile, inMapping);
  ok(zeVirtualMemFree(p.context, mapping, size));
  ok(zePhysicalMemDestroy(p.context, physical));
  ok(zeMemFree(p.context, usm));
}

int main(int argc, char **argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (mode == "descriptor") {
    passDescriptor();
    return 0;
  }
  int ends[2], status = 0;
  if (pipe(ends) != 0)
    return 1;
  const bool isFirst = fork() != 0;
  close(ends[isFirst ? 0 : 1]);
  (isFirst ? offer : take)(ends[isFirst ? 1 : 0], mode);
  return isFirst && (wait(&status) < 0 || status != 0);
}
