// A program without SYCL finds the driver through zeInit or zeInitDrivers. Unlike an adapter, it
// draws a finding as soon as it destroys an owner too early.
//
// REQUIRES: level_zero_dev_kit
// RUN: %clangxx %s %level_zero_options -o %t.out
// RUN: sycl-emu --leaks-are-errors %t.out zeInit
// RUN: sycl-emu --leaks-are-errors %t.out zeInitDrivers
// RUN: not sycl-emu %t.out zeInit faulty 2>&1 | FileCheck %s
//
// The driver holds freed memory back, which LeakSanitizer must not take for a leak.
// RUN: sycl-emu env LD_PRELOAD=liblsan.so.0 LSAN_OPTIONS=log_threads=1 %t.out zeInit 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SANITIZED --implicit-check-not=leaked
// SANITIZED: Processing thread
//
// CHECK: handle-lifetime: zeEventPoolDestroy: event pool 1 is destroyed before its event 1

#include <level_zero/ze_api.h>

#include <string_view>

ze_driver_handle_t firstDriver(std::string_view initializer) {
  uint32_t one = 1;
  ze_driver_handle_t driver = nullptr;
  if (initializer == "zeInit") {
    zeInit(0);
    zeDriverGet(&one, &driver);
    return driver;
  }
  ze_init_driver_type_desc_t types = {ZE_STRUCTURE_TYPE_INIT_DRIVER_TYPE_DESC, nullptr,
                                      ZE_INIT_DRIVER_TYPE_FLAG_GPU};
  zeInitDrivers(&one, &driver, &types);
  return driver;
}

void useDeviceMemory(ze_driver_handle_t driver, ze_context_handle_t context) {
  uint32_t one = 1;
  ze_device_handle_t device = nullptr;
  zeDeviceGet(driver, &one, &device);
  const ze_device_mem_alloc_desc_t desc = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  for (int round = 0; round < 4; ++round)
    if (void *memory = nullptr; !zeMemAllocDevice(context, &desc, 16, 0, device, &memory))
      zeMemFree(context, memory);
}

int main(int argc, char **argv) {
  const ze_driver_handle_t driver = firstDriver(argv[1]);
  const ze_context_desc_t contextDesc = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  const ze_event_pool_desc_t poolDesc = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, 0, 1};
  ze_context_handle_t context = nullptr;
  ze_event_pool_handle_t pool = nullptr;
  if (!driver || zeContextCreate(driver, &contextDesc, &context) != ZE_RESULT_SUCCESS ||
      zeEventPoolCreate(context, &poolDesc, 0, nullptr, &pool) != ZE_RESULT_SUCCESS)
    return 1;
  useDeviceMemory(driver, context);
  const ze_event_desc_t eventDesc = {ZE_STRUCTURE_TYPE_EVENT_DESC};
  ze_event_handle_t event = nullptr;
  zeEventCreate(pool, &eventDesc, &event);
  if (const bool faulty = argc > 2; !faulty)
    zeEventDestroy(event);
  zeEventPoolDestroy(pool);
  zeContextDestroy(context);
}
