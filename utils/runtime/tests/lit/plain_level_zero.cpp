// A program without SYCL finds the driver through zeInit or zeInitDrivers. Unlike an adapter, it
// draws a finding as soon as it destroys an owner too early.
//
// REQUIRES: level_zero_dev_kit
// RUN: %clangxx %s %level_zero_options -ldl -o %t.out
// RUN: sycl-emu --leaks-are-errors %t.out zeInit
// RUN: sycl-emu --leaks-are-errors %t.out zeInitDrivers
// RUN: not sycl-emu %t.out zeInit faulty 2>&1 | FileCheck %s
// CHECK: handle-lifetime: zeContextDestroy: context 1 is destroyed before its event pool 1

#include <level_zero/ze_api.h>

#include <dlfcn.h>
#include <string_view>

ze_driver_handle_t firstDriver(std::string_view initializer) {
  uint32_t one = 1;
  ze_driver_handle_t driver = nullptr;
  if (initializer == "zeInit") {
    zeInit(0);
    zeDriverGet(&one, &driver);
    return driver;
  }
  // Older headers lack this function and its ze_init_driver_type_desc_t.
  struct {
    uint32_t stype = 0x20021;
    const void *pNext = nullptr;
    uint32_t gpu = 1;
  } types;
  using InitDrivers = ze_result_t(uint32_t *, ze_driver_handle_t *, void *);
  reinterpret_cast<InitDrivers *>(dlsym(RTLD_DEFAULT, "zeInitDrivers"))(&one, &driver, &types);
  return driver;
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
  if (const bool faulty = argc > 2; !faulty)
    zeEventPoolDestroy(pool);
  zeContextDestroy(context);
}
