// Fills a Trace through the loader's tracing layer, which works above any driver.
#pragma once

#include "trace.hpp"

#include <level_zero/layers/zel_tracing_api.h>
#include <level_zero/layers/zel_tracing_register_cb.h>
#include <level_zero/ze_api.h>

#include <cstring>
#include <dlfcn.h>
#include <stdexcept>
#include <string>

/// Throws unless a Level Zero call succeeded.
inline void ok(ze_result_t result) {
  if (result != ZE_RESULT_SUCCESS)
    throw std::runtime_error("a Level Zero call returned " + std::to_string(result));
}

namespace tracer {

inline Trace *trace;
inline zel_tracer_handle_t handle;

template <typename Parameters>
using Registrar = ze_result_t (*)(zel_tracer_handle_t, zel_tracer_reg_t,
                                  void (*)(Parameters *, ze_result_t, void *, void **));

/// The call that this thread's callback is about.
inline thread_local Call current;
inline thread_local bool afterCall;

/// Has `describe(parameters)` run before and after each call of one function.
template <typename Parameters, typename Describe>
void watch(Registrar<Parameters> registrar, const char *function, Describe describer) {
  static const char *const name = function;
  static const Describe describe = describer;
  ok(registrar(handle, ZEL_REGISTER_PROLOGUE, [](Parameters *p, ze_result_t, void *, void **) {
    current = {name};
    afterCall = false;
    describe(*p);
  }));
  ok(registrar(handle, ZEL_REGISTER_EPILOGUE, [](Parameters *p, ze_result_t r, void *, void **) {
    current = {name, std::uint32_t(r)};
    afterCall = true;
    describe(*p);
    trace->calls.add(current);
  }));
}

inline void record(const Call &call) {
  if (afterCall)
    trace->calls.add(call);
}

template <typename Handle> void makes(Handle **out, const void *owner = nullptr) {
  current.subject = afterCall && current.succeeded() && *out ? **out : nullptr;
  current.owner = owner;
}

template <typename Parameters> void appends(const Parameters &p) {
  current.owner = *p.phCommandList;
  current.signal = *p.phSignalEvent;
  std::copy_n(*p.pphWaitEvents, std::min<std::size_t>(*p.pnumWaitEvents, current.waits.size()),
              current.waits.begin());
}

/// Its stype may be garbage, so it is not read as an enum.
struct Header {
  std::uint32_t type;
  const void *next;
};

inline Header headerOf(const void *structure) {
  Header header;
  std::memcpy(&header, structure, sizeof header);
  return header;
}

inline void passes(const void *structure, const char *name, std::uint32_t rightType) {
  if (!structure)
    return;
  Structure seen = {name, current.name, afterCall, headerOf(structure).type, rightType};
  std::vector<const void *> visited = {structure};
  for (const void *link = headerOf(structure).next; link && seen.chainLength < seen.chain.size();
       link = headerOf(link).next) {
    seen.cyclic = std::count(visited.begin(), visited.end(), link) > 0;
    if (seen.cyclic)
      break;
    visited.push_back(link);
    seen.chain[seen.chainLength++] = headerOf(link).type;
  }
  trace->structures.add(seen);
}

template <typename T>
void passesEach(T *array, const std::uint32_t *count, const char *name, std::uint32_t rightType) {
  for (std::uint32_t i = 0; array && i < *count; ++i)
    passes(array + i, name, rightType);
}

// The body names the call's parameters through `p`, which holds a pointer to each.
#define WATCH(function, ...)                                                                       \
  watch(zelTracer##function##RegisterCallback, "ze" #function, [](auto &p) { __VA_ARGS__; })
#define TYPE(name) #name, ZE_STRUCTURE_TYPE_##name

inline void passesDeviceProperties(const ze_device_properties_t *properties) {
  if (properties && headerOf(properties).type == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2)
    passes(properties, TYPE(DEVICE_PROPERTIES_1_2));
  else
    passes(properties, TYPE(DEVICE_PROPERTIES));
}

inline void watchQueries() {
  WATCH(DriverGetProperties, passes(*p.ppDriverProperties, TYPE(DRIVER_PROPERTIES)));
  WATCH(DeviceGetProperties, passesDeviceProperties(*p.ppDeviceProperties));
  WATCH(DeviceGetComputeProperties,
        passes(*p.ppComputeProperties, TYPE(DEVICE_COMPUTE_PROPERTIES)));
  WATCH(DeviceGetModuleProperties, passes(*p.ppModuleProperties, TYPE(DEVICE_MODULE_PROPERTIES)));
  WATCH(DeviceGetImageProperties, passes(*p.ppImageProperties, TYPE(DEVICE_IMAGE_PROPERTIES)));
  WATCH(DeviceGetMemoryAccessProperties,
        passes(*p.ppMemAccessProperties, TYPE(DEVICE_MEMORY_ACCESS_PROPERTIES)));
  WATCH(DeviceGetCommandQueueGroupProperties,
        passesEach(*p.ppCommandQueueGroupProperties, *p.ppCount,
                   TYPE(COMMAND_QUEUE_GROUP_PROPERTIES)));
  WATCH(DeviceGetMemoryProperties,
        passesEach(*p.ppMemProperties, *p.ppCount, TYPE(DEVICE_MEMORY_PROPERTIES)));
  WATCH(DeviceGetCacheProperties,
        passesEach(*p.ppCacheProperties, *p.ppCount, TYPE(DEVICE_CACHE_PROPERTIES)));
  WATCH(DevicePciGetPropertiesExt, passes(*p.ppPciProperties, TYPE(PCI_EXT_PROPERTIES)));
  WATCH(MemGetAllocProperties, passes(*p.ppMemAllocProperties, TYPE(MEMORY_ALLOCATION_PROPERTIES)));
  WATCH(ModuleGetProperties, passes(*p.ppModuleProperties, TYPE(MODULE_PROPERTIES)));
  WATCH(KernelGetProperties, passes(*p.ppKernelProperties, TYPE(KERNEL_PROPERTIES)));
}

inline void watchCreation() {
  WATCH(ContextCreate, passes(*p.pdesc, TYPE(CONTEXT_DESC)), makes(p.pphContext));
  WATCH(CommandQueueCreate, passes(*p.pdesc, TYPE(COMMAND_QUEUE_DESC)),
        makes(p.pphCommandQueue, *p.phContext));
  WATCH(CommandListCreate, passes(*p.pdesc, TYPE(COMMAND_LIST_DESC)),
        makes(p.pphCommandList, *p.phContext));
  WATCH(CommandListCreateImmediate, passes(*p.paltdesc, TYPE(COMMAND_QUEUE_DESC)),
        makes(p.pphCommandList, *p.phContext));
  WATCH(EventPoolCreate, passes(*p.pdesc, TYPE(EVENT_POOL_DESC)),
        makes(p.pphEventPool, *p.phContext), current.number = (*p.pdesc)->count);
  WATCH(EventCreate, passes(*p.pdesc, TYPE(EVENT_DESC)), makes(p.pphEvent, *p.phEventPool),
        current.number = (*p.pdesc)->index);
  WATCH(FenceCreate, passes(*p.pdesc, TYPE(FENCE_DESC)), makes(p.pphFence, *p.phCommandQueue));
  WATCH(ModuleCreate, passes(*p.pdesc, TYPE(MODULE_DESC)), makes(p.pphModule, *p.phContext));
  WATCH(KernelCreate, passes(*p.pdesc, TYPE(KERNEL_DESC)), makes(p.pphKernel, *p.phModule));
  WATCH(MemAllocDevice, passes(*p.pdevice_desc, TYPE(DEVICE_MEM_ALLOC_DESC)),
        makes(p.ppptr, *p.phContext));
  WATCH(MemAllocHost, passes(*p.phost_desc, TYPE(HOST_MEM_ALLOC_DESC)),
        makes(p.ppptr, *p.phContext));
  WATCH(MemAllocShared, passes(*p.pdevice_desc, TYPE(DEVICE_MEM_ALLOC_DESC)),
        passes(*p.phost_desc, TYPE(HOST_MEM_ALLOC_DESC)), makes(p.ppptr, *p.phContext));
}

inline void watchDestruction() {
  WATCH(ContextDestroy, current.subject = *p.phContext);
  WATCH(CommandQueueDestroy, current.subject = *p.phCommandQueue);
  WATCH(CommandListDestroy, current.subject = *p.phCommandList);
  WATCH(EventPoolDestroy, current.subject = *p.phEventPool);
  WATCH(EventDestroy, current.subject = *p.phEvent);
  WATCH(FenceDestroy, current.subject = *p.phFence);
  WATCH(ModuleDestroy, current.subject = *p.phModule);
  WATCH(KernelDestroy, current.subject = *p.phKernel);
  WATCH(MemFree, current.subject = *p.pptr);
  WATCH(MemFreeExt, passes(*p.ppMemFreeDesc, TYPE(MEMORY_FREE_EXT_DESC)),
        current.subject = *p.pptr);
}

/// Notes "executed" for each list.
inline void executes(const ze_command_list_handle_t *lists, std::uint32_t count) {
  for (std::uint32_t i = 0; i < count; ++i)
    record({"executed", current.result, lists[i]});
}

inline void waitsOn(const ze_event_handle_t *events, std::size_t count) {
  std::copy_n(events, std::min(count, current.waits.size()), current.waits.begin());
}

// For a function that the loader in use may be too old to have.
#define WATCH_IF_KNOWN(function, ...)                                                              \
  if (void *registrar = dlsym(RTLD_DEFAULT, "zelTracer" #function "RegisterCallback"))             \
  watch(reinterpret_cast<decltype(&zelTracer##function##RegisterCallback)>(registrar),             \
        "ze" #function, [](auto &p) { __VA_ARGS__; })

template <typename Parameters> void launches(const Parameters &p) {
  appends(p);
  current.subject = *p.phKernel;
}

inline void watchLaunches() {
  WATCH(CommandListAppendLaunchKernel, launches(p));
  WATCH(CommandListAppendLaunchCooperativeKernel, launches(p));
  WATCH(CommandListAppendLaunchKernelIndirect, launches(p));
  WATCH(CommandListAppendLaunchMultipleKernelsIndirect, appends(p));
#if ZE_API_VERSION_CURRENT_M >= ZE_MAKE_VERSION(1, 14)
  WATCH_IF_KNOWN(CommandListAppendLaunchKernelWithParameters, launches(p));
  WATCH_IF_KNOWN(CommandListAppendLaunchKernelWithArguments, launches(p));
#endif
}

/// The layer does not see Intel's own function for events without a pool, so this stands in for it.
inline void watchPoollessEvents(const char *function, void **address) {
  using Create =
      ze_result_t(ze_context_handle_t, ze_device_handle_t, const void *, ze_event_handle_t *);
  static Create *original;
  if (!afterCall || !current.succeeded() ||
      std::strcmp(function, "zexCounterBasedEventCreate2") != 0)
    return;
  original = reinterpret_cast<Create *>(*address);
  Create *const standIn = [](auto context, auto device, const void *desc, auto event) {
    const ze_result_t result = original(context, device, desc, event);
    trace->calls.add({"zeEventCreateWithoutPool", std::uint32_t(result), *event, context});
    return result;
  };
  *address = reinterpret_cast<void *>(standIn);
}

inline void watchCommands() {
  watchLaunches();
  WATCH(DriverGetExtensionFunctionAddress, watchPoollessEvents(*p.pname, *p.pppFunctionAddress));
  WATCH(CommandListAppendMemoryCopy, appends(p));
  WATCH(CommandListAppendMemoryFill, appends(p));
  WATCH(CommandListAppendBarrier, appends(p));
  WATCH(CommandListAppendWaitOnEvents, current.owner = *p.phCommandList,
        waitsOn(*p.pphEvents, *p.pnumEvents));
  WATCH(CommandListClose, current.subject = *p.phCommandList);
  WATCH(CommandListReset, current.subject = *p.phCommandList);
  WATCH(CommandQueueExecuteCommandLists, executes(*p.pphCommandLists, *p.pnumCommandLists));
}

#undef TYPE
#undef WATCH
#undef WATCH_IF_KNOWN

/// Call it before anything starts Level Zero.
inline void start(Trace &into) {
  trace = &into;
  setenv("ZE_ENABLE_TRACING_LAYER", "1", 1);
  ok(zeInit(ZE_INIT_FLAG_GPU_ONLY));
  const zel_tracer_desc_t desc = {ZEL_STRUCTURE_TYPE_TRACER_DESC, nullptr, trace};
  ok(zelTracerCreate(&desc, &handle));
  watchQueries();
  watchCreation();
  watchDestruction();
  watchCommands();
  ok(zelTracerSetEnabled(handle, true));
}

} // namespace tracer
