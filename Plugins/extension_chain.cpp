// A descriptor that needs two extensions carries both in its pNext chain (Level Zero,
// "Extensions"). An in-order queue with low-power events needs an event pool that is counter-based
// and has a sync mode. SYCL cannot ask for such a queue, so this test calls Unified Runtime.
//
// REQUIRES: level_zero, level_zero_dev_kit, ur-loader
// UNSUPPORTED: level_zero_v2_adapter, dpcpp-2024, dpcpp-2025.0, dpcpp-2025.1, dpcpp-2025.2
// RUN: %clangxx %{suite-include} -isystem %{sycl_include} -isystem %{sycl_include}/sycl %s \
// RUN:   %level_zero_options %threads_lib -ldl %{ur_options} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/observe.hpp"

#include <ur_api.h>

constexpr std::uint32_t counterBased = 0x20014, syncMode = 0x30016;

void ok(ur_result_t result) {
  require(result == UR_RESULT_SUCCESS, "a successful call: " + std::to_string(result));
}

ur_device_handle_t firstLevelZeroDevice() {
  ur_adapter_handle_t adapters[8];
  std::uint32_t count = 0;
  ok(urAdapterGet(std::size(adapters), adapters, &count));
  for (std::uint32_t i = 0; i < count; ++i) {
    ur_backend_t backend = {};
    ok(urAdapterGetInfo(adapters[i], UR_ADAPTER_INFO_BACKEND, sizeof backend, &backend, nullptr));
    ur_platform_handle_t platform = nullptr;
    ur_device_handle_t device = nullptr;
    if (backend == UR_BACKEND_LEVEL_ZERO)
      ok(urPlatformGet(adapters[i], 1, &platform, nullptr));
    if (platform)
      ok(urDeviceGet(platform, UR_DEVICE_TYPE_GPU, 1, &device, nullptr));
    if (device)
      return device;
  }
  throw std::runtime_error("no Level Zero device");
}

void signalEvent(ur_queue_flags_t flags) {
  ok(urLoaderInit(0, nullptr));
  ur_device_handle_t device = firstLevelZeroDevice();
  ur_context_handle_t context = nullptr;
  ok(urContextCreate(1, &device, nullptr, &context));
  const ur_queue_properties_t properties = {UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, nullptr, flags};
  ur_queue_handle_t queue = nullptr;
  ok(urQueueCreate(context, device, &properties, &queue));
  ur_event_handle_t event = nullptr;
  const int from = 1;
  int to = 0;
  ok(urEnqueueUSMMemcpy(queue, true, &to, &from, sizeof to, 0, nullptr, &event));
  ok(urEventRelease(event));
  ok(urQueueRelease(queue));
  ok(urContextRelease(context));
}

bool somePoolHas(const Trace &trace, std::vector<std::uint32_t> extensions) {
  return std::any_of(trace.structures.begin(), trace.structures.end(), [&](const Structure &seen) {
    return seen.rightType == ZE_STRUCTURE_TYPE_EVENT_POOL_DESC &&
           std::is_permutation(extensions.begin(), extensions.end(), seen.chain.begin(),
                               seen.chain.begin() + seen.chainLength);
  });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const auto run = [&](const char *name, const char *counters, ur_queue_flags_t flags,
                       const std::vector<std::uint32_t> &expected) {
    const Environment environment = {immediateLists[0],
                                     {"UR_L0_USE_DRIVER_INORDER_LISTS", "1"},
                                     {"UR_L0_USE_DRIVER_COUNTER_BASED_EVENTS", counters}};
    runObserved(
        cases, name, environment, [=](Trace &) { signalEvent(flags); },
        [&](suite::Case &c, const Trace &trace) {
          c.check("a pool with just these extensions", somePoolHas(trace, expected));
        });
  };
  constexpr ur_queue_flags_t lowPower = UR_QUEUE_FLAG_LOW_POWER_EVENTS_SUPPORT_EXP;
  run("counter-based", "1", 0, {counterBased});
  run("sync-mode", "0", lowPower, {syncMode});
  run("both", "1", lowPower, {counterBased, syncMode});
  return cases.finish();
}
