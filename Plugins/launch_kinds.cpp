// Level Zero has several calls that launch a kernel, and adapters move from one to another. Each
// runs a SYCL kernel's native handle as the plain call would (Level Zero, the notes on each call),
// and the
// tracer that the other tests here rely on sees each.
//
// REQUIRES: level_zero, level_zero_dev_kit, aspect-usm_host_allocations
// RUN: %{build-traced} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/native.hpp"

#include <sycl/sycl.hpp>

class Increment;

/// What a launch needs. The kernel's one argument is already set, to `value`.
struct Operands {
  ze_command_list_handle_t list;
  ze_kernel_handle_t kernel;
  ze_group_count_t *groups;
  int *value;
};

using Launcher = std::function<ze_result_t(Operands &)>;

void launchNatively(Trace &trace, const Launcher &launch) {
  sycl::queue queue = makeQueue();
  const Cell cell(queue);
  int *value = cell.get();
  queue.single_task<Increment>([=] { ++*value; }).wait_and_throw();
  const auto id = sycl::get_kernel_id<Increment>();
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {id})
          .get_kernel(id);
  Operands operands = {
      nullptr, native(kernel),
      new (sycl::malloc_host<ze_group_count_t>(1, queue)) ze_group_count_t{1, 1, 1}, value};
  ze_command_queue_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
  desc.mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
  ok(zeCommandListCreateImmediate(native(queue.get_context()), native(queue.get_device()), &desc,
                                  &operands.list));
  ok(zeKernelSetGroupSize(operands.kernel, 1, 1, 1));
  ok(zeKernelSetArgumentValue(operands.kernel, 0, sizeof value, &value));
  const ze_result_t result = launch(operands);
  ok(zeCommandListDestroy(operands.list));
  sycl::free(operands.groups, queue);
  // An older driver may lack the call, but then it must not launch.
  const bool launched = result != ZE_RESULT_ERROR_UNSUPPORTED_FEATURE &&
                        result != ZE_RESULT_ERROR_UNSUPPORTED_VERSION &&
                        result != ZE_RESULT_ERROR_UNINITIALIZED;
  if (launched)
    ok(result);
  require(cell.value() == 1 + launched, "one increment for each launch");
  trace.note("launches", cell.value());
}

/// Calls a function that the loader may be too old to have.
template <typename Function, typename... Arguments>
ze_result_t callByName(const char *name, Arguments... arguments) {
  auto *function = reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, name));
  return function ? function(arguments...) : ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  const auto run = [&](const char *name, const Launcher &launch) {
    runObserved(
        cases, name, {}, [&](Trace &trace) { launchNatively(trace, launch); },
        [](suite::Case &c, const Trace &trace) {
          c.equal("launches traced", trace.launches().size(), trace.first("launches").number);
        });
  };
  run("plain", [](Operands &o) {
    return zeCommandListAppendLaunchKernel(o.list, o.kernel, o.groups, nullptr, 0, nullptr);
  });
  run("cooperative", [](Operands &o) {
    return zeCommandListAppendLaunchCooperativeKernel(o.list, o.kernel, o.groups, nullptr, 0,
                                                      nullptr);
  });
  run("indirect", [](Operands &o) {
    return zeCommandListAppendLaunchKernelIndirect(o.list, o.kernel, o.groups, nullptr, 0, nullptr);
  });
#if ZE_API_VERSION_CURRENT_M >= ZE_MAKE_VERSION(1, 14)
  run("with-parameters", [](Operands &o) {
    return callByName<decltype(zeCommandListAppendLaunchKernelWithParameters)>(
        "zeCommandListAppendLaunchKernelWithParameters", o.list, o.kernel, o.groups, nullptr,
        nullptr, 0, nullptr);
  });
  run("with-arguments", [](Operands &o) {
    void *arguments[] = {&o.value};
    ok(zeKernelSetArgumentValue(o.kernel, 0, sizeof o.value, nullptr));
    return callByName<decltype(zeCommandListAppendLaunchKernelWithArguments)>(
        "zeCommandListAppendLaunchKernelWithArguments", o.list, o.kernel, *o.groups,
        ze_group_size_t{1, 1, 1}, arguments, nullptr, nullptr, 0, nullptr);
  });
#endif
  return cases.finish();
}
