#include "tests/session.h"

#include <cstring>
#include <unistd.h>

/// checks/host_access.cpp says why its handler may allocate.
extern "C" [[gnu::visibility("default")]] const char *__tsan_default_options() {
  return "report_signal_unsafe=0:atexit_sleep_ms=20";
}

namespace emu::test {
namespace {

constexpr ze_command_queue_desc_t queueDesc = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
constexpr ze_device_mem_alloc_desc_t deviceDesc = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
constexpr ze_host_mem_alloc_desc_t hostDesc = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};

[[noreturn]] void runAsChild(const std::function<void()> &program, const Environment &environment) {
  constexpr unsigned secondsUntilHang = 30;
  alarm(secondsUntilHang);
  for (const auto &[name, value] : environment)
    setenv(name.c_str(), value.c_str(), 1);
  // A child's failures reach the parent only as an exception.
  GTEST_FLAG_SET(throw_on_failure, true);
  program();
  std::exit(0);
}

} // namespace

template <typename T, typename Releaser> T *Session::own(T *made, Releaser releaser) {
  order.push_back(made);
  releasers[made] = [=] { return releaser(made); };
  return made;
}

Session::Session(std::uint32_t deviceIndex) {
  std::uint32_t one = 1;
  ok(ze().Global.pfnInit(0));
  ok(ze().Driver.pfnGet(&one, &driver));
  std::vector<ze_device_handle_t> devices(deviceIndex + 1);
  std::uint32_t count = devices.size();
  ok(ze().Device.pfnGet(driver, &count, devices.data()));
  device = devices.back();
  const ze_context_desc_t desc = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ok(ze().Context.pfnCreate(driver, &desc, &context));
  own(context, ze().Context.pfnDestroy);
}

Session::~Session() {
  for (; !order.empty(); order.pop_back())
    if (releasers.contains(order.back()))
      release(order.back());
}

ze_result_t Session::release(void *made) { return releasers.extract(made).mapped()(); }

std::uint64_t *Session::shared(std::size_t bytes) {
  void *memory = nullptr;
  ok(ze().Mem.pfnAllocShared(context, &deviceDesc, &hostDesc, bytes, 0, device, &memory));
  own(memory, std::bind_front(ze().Mem.pfnFree, context));
  return static_cast<std::uint64_t *>(std::memset(memory, 0, bytes));
}

char *Session::onDevice(std::size_t bytes, std::size_t alignment) {
  void *memory = nullptr;
  ok(ze().Mem.pfnAllocDevice(context, &deviceDesc, bytes, alignment, device, &memory));
  return static_cast<char *>(own(memory, std::bind_front(ze().Mem.pfnFree, context)));
}

ze_command_list_handle_t Session::immediateList(bool inOrder) {
  ze_command_queue_desc_t desc = queueDesc;
  desc.flags = inOrder * ZE_COMMAND_QUEUE_FLAG_IN_ORDER;
  ze_command_list_handle_t list = nullptr;
  ok(ze().CommandList.pfnCreateImmediate(context, device, &desc, &list));
  return own(list, ze().CommandList.pfnDestroy);
}

ze_command_list_handle_t Session::regularList(bool inOrder) {
  ze_command_list_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC};
  desc.flags = inOrder * ZE_COMMAND_LIST_FLAG_IN_ORDER;
  ze_command_list_handle_t list = nullptr;
  ok(ze().CommandList.pfnCreate(context, device, &desc, &list));
  return own(list, ze().CommandList.pfnDestroy);
}

ze_command_queue_handle_t Session::queue() {
  ze_command_queue_handle_t queue = nullptr;
  ok(ze().CommandQueue.pfnCreate(context, device, &queueDesc, &queue));
  return own(queue, ze().CommandQueue.pfnDestroy);
}

ze_fence_handle_t Session::fence(ze_command_queue_handle_t queue) {
  const ze_fence_desc_t desc = {ZE_STRUCTURE_TYPE_FENCE_DESC};
  ze_fence_handle_t fence = nullptr;
  ok(ze().Fence.pfnCreate(queue, &desc, &fence));
  return own(fence, ze().Fence.pfnDestroy);
}

ze_event_pool_handle_t Session::pool(bool counterBased) {
  const ze_event_pool_counter_based_exp_desc_t extension = {
      ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC};
  const ze_event_pool_desc_t desc = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                     counterBased ? &extension : nullptr,
                                     ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP, 1};
  ze_event_pool_handle_t pool = nullptr;
  ok(ze().EventPool.pfnCreate(context, &desc, 1, &device, &pool));
  return own(pool, ze().EventPool.pfnDestroy);
}

ze_event_handle_t Session::event(ze_event_pool_handle_t from) {
  const ze_event_desc_t desc = {ZE_STRUCTURE_TYPE_EVENT_DESC};
  ze_event_handle_t event = nullptr;
  ok(ze().Event.pfnCreate(from ? from : pool(), &desc, &event));
  return own(event, ze().Event.pfnDestroy);
}

ze_module_handle_t Session::module(std::string_view text, const ze_module_constants_t *constants) {
  const ze_module_desc_t desc = {
      .stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
      .format = text.starts_with("SYCL") ? ZE_MODULE_FORMAT_NATIVE : ZE_MODULE_FORMAT_IL_SPIRV,
      .inputSize = text.size(),
      .pInputModule = reinterpret_cast<const std::uint8_t *>(text.data()),
      .pConstants = constants};
  ze_module_handle_t module = nullptr;
  ok(ze().Module.pfnCreate(context, device, &desc, &module, nullptr));
  return own(module, ze().Module.pfnDestroy);
}

ze_kernel_handle_t Session::kernel(const char *name, ze_module_handle_t from) {
  const ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
  ze_kernel_handle_t kernel = nullptr;
  ok(ze().Kernel.pfnCreate(from ? from : module(), &desc, &kernel));
  return own(kernel, ze().Kernel.pfnDestroy);
}

void Session::launch(ze_command_list_handle_t list, const char *name, void *target,
                     std::uint32_t value, ze_event_handle_t signal, ze_event_handle_t wait) {
  const auto handle = kernel(name);
  const ze_group_count_t groups = {1, 1, 1};
  ok(ze().Kernel.pfnSetArgumentValue(handle, 0, sizeof target, &target));
  ok(ze().Kernel.pfnSetArgumentValue(handle, 1, sizeof value, &value));
  ok(ze().CommandList.pfnAppendLaunchKernel(list, handle, &groups, signal, wait ? 1 : 0, &wait));
}

ze_result_t finish(ze_command_list_handle_t list, std::uint64_t timeout) {
  return ze().CommandList.pfnHostSynchronize(list, timeout);
}

ze_result_t copy(ze_command_list_handle_t list, void *to, const void *from, std::size_t size) {
  const ze_result_t result =
      ze().CommandList.pfnAppendMemoryCopy(list, to, from, size, nullptr, 0, nullptr);
  return result == ZE_RESULT_SUCCESS ? finish(list) : result;
}

void expectExit(int status, const std::string &errors, const std::function<void()> &program,
                const Environment &environment) {
  EXPECT_EXIT(runAsChild(program, environment), testing::ExitedWithCode(status), errors);
}

void expectClean(const std::function<void(Session &)> &program, const Environment &environment) {
  const auto inSession = [&] {
    Session session;
    program(session);
  };
  expectExit(0, "^$", inSession, environment);
}

void expectFinding(const std::string &finding, const std::function<void(Session &, bool)> &program,
                   const Environment &environment) {
  const auto faulty = [&] {
    Session session;
    program(session, true);
  };
  expectExit(1, "^sycl-emu: error: " + finding, faulty, environment);
  expectClean([&](Session &session) { program(session, false); }, environment);
}

} // namespace emu::test
