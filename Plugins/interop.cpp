// get_native gives the handles that the runtime really uses. A SYCL object made from a handle works
// on that handle, and destroys it exactly once if ownership was transferred, and never if it was
// kept (intel/llvm, sycl_ext_oneapi_backend_level_zero, 4 "Interoperability with Level-Zero API").
//
// REQUIRES: level_zero, level_zero_dev_kit, aspect-usm_host_allocations
// RUN: %{build-traced} -o %t.out
// RUN: %{run} %t.out

#include "Inputs/native.hpp"

#include <sycl/sycl.hpp>

void roundTrip(Trace &) {
  const sycl::device device;
  const sycl::platform platform = device.get_platform();
  require(sycl::make_platform<levelZero>(native(platform)) == platform, "the same platform");
  require(sycl::make_device<levelZero>(native(device)) == device, "the same device");
}

void noteNativeHandles(Trace &trace) {
  sycl::queue queue = makeQueue();
  const auto id = sycl::get_kernel_id<Empty>();
  const auto bundle =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {id});
  sycl::event event =
      queue.submit([&](sycl::handler &handler) { handler.single_task(bundle.get_kernel(id)); });
  trace.note("context", native(queue.get_context()));
  trace.note("event", native(event));
  trace.note("kernel", native(bundle.get_kernel(id)));
  trace.note("module", native(bundle).at(0));
  event.wait_and_throw();
}

void checkNativeHandles(suite::Case &c, const Trace &trace) {
  const Call &launch = *trace.launches().at(0);
  const Call &module = trace.first("zeModuleCreate");
  c.equal("kernel", trace.first("kernel").subject, launch.subject);
  c.equal("event", trace.first("event").subject, launch.signal);
  c.equal("module", trace.first("module").subject, module.subject);
  c.equal("context", trace.first("context").subject, module.owner);
}

void requireKernelsRun(sycl::queue &queue) {
  const Cell cell(queue);
  launchDigit(queue, cell, 2, {launchDigit(queue, cell, 1)});
  queue.wait_and_throw();
  require(cell.value() == 12, "both kernels ran");
}

// Each of these notes the handle that it gives to the runtime.

void adoptContext(Trace &trace, Ownership ownership) {
  const sycl::device device;
  const ze_context_desc_t desc = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ze_context_handle_t handle = nullptr;
  ok(zeContextCreate(native(device.get_platform()), &desc, &handle));
  trace.note("given", handle);
  sycl::queue queue(sycl::make_context<levelZero>({handle, {device}, ownership}), device);
  requireKernelsRun(queue);
  require(trace.first("zeModuleCreate").owner == handle, "built in the given context");
}

void adoptList(Trace &trace, Ownership ownership) {
  const sycl::device device;
  const sycl::context context(device);
  ze_command_queue_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
  desc.flags = ZE_COMMAND_QUEUE_FLAG_IN_ORDER;
  ze_command_list_handle_t handle = nullptr;
  // A list that is kept outlives the SYCL context, so the native one must too.
  const sycl::context &owner = ownership == Ownership::keep ? *new sycl::context(context) : context;
  ok(zeCommandListCreateImmediate(native(owner), native(device), &desc, &handle));
  trace.note("given", handle);
  sycl::queue queue = sycl::make_queue<levelZero>(
      {handle, device, ownership, {sycl::property::queue::in_order()}}, context);
  requireKernelsRun(queue);
  require(trace.launches().at(0)->owner == handle, "run in the given list");
}

void adoptBuffer(Trace &trace, Ownership ownership) {
  sycl::queue queue = makeQueue();
  const ze_device_mem_alloc_desc_t desc = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  void *memory = nullptr;
  ok(zeMemAllocDevice(native(queue.get_context()), &desc, 4 * sizeof(int), 0,
                      native(queue.get_device()), &memory));
  trace.note("given", memory);
  queue.fill(memory, 5, 4).wait_and_throw();
  auto buffer = sycl::make_buffer<levelZero, int>({memory, ownership}, queue.get_context());
  require(buffer.size() == 4, "as large as the allocation");
  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor values(buffer, handler);
    handler.single_task([=] { values[3] += 1; });
  });
  require(sycl::host_accessor(buffer)[3] == 6, "the allocation's contents");
}

std::size_t timesDestroyed(const Trace &trace, const char *function) {
  const Call &given = trace.first("given");
  return std::count_if(&given, trace.calls.end(), [&](const Call &call) {
    return call.subject == given.subject && std::string_view(call.name).find(function) == 0;
  });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  runObserved(cases, "same-device", {}, roundTrip);
  runObserved(cases, "get-native", {}, noteNativeHandles, checkNativeHandles);
  const struct {
    std::string name;
    void (*adopt)(Trace &, Ownership);
    const char *destructor;
  } kinds[] = {{"context", adoptContext, "zeContextDestroy"},
               {"list", adoptList, "zeCommandListDestroy"},
               {"buffer", adoptBuffer, "zeMemFree"}};
  for (const auto &kind : kinds)
    for (const bool keep : {true, false})
      runObserved(
          cases, kind.name + (keep ? "/keep" : "/transfer"), {},
          [&](Trace &trace) { kind.adopt(trace, keep ? Ownership::keep : Ownership::transfer); },
          [&](suite::Case &c, const Trace &trace) {
            c.equal(kind.destructor, timesDestroyed(trace, kind.destructor), keep ? 0 : 1);
          });
  return cases.finish();
}
