// Event pools, events and fences.
#include "api/entry.h"
#include "core/newer_api.h"

#include <fmt/format.h>

namespace emu {
namespace {

void EventPoolCreate(ze_context_handle_t context, const ze_event_pool_desc_t *desc,
                     uint32_t deviceCount, ze_device_handle_t *devices,
                     ze_event_pool_handle_t *out) {
  require(checked(desc, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC).count > 0, ZE_RESULT_ERROR_INVALID_SIZE);
  for (const auto device : arrayOf(devices, deviceCount))
    get<Device>(device);
  EventPool &pool = create<EventPool>(out, get<Context>(context));
  pool.capacity = desc->count;
  pool.counterBased = findInChain(desc, newer::counterBasedPoolType) != nullptr;
}

void EventCreate(ze_event_pool_handle_t handle, const ze_event_desc_t *desc,
                 ze_event_handle_t *out) {
  const auto pool = get<EventPool>(handle);
  if (checked(desc, ZE_STRUCTURE_TYPE_EVENT_DESC).index >= pool->capacity)
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {FindingKind::Descriptor, fmt::format("index {} is outside {}, which holds {} events",
                                                 desc->index, pool->name(), pool->capacity)});
  Event &event = create<Event>(out, pool);
  // A counter-based event is complete until a command is submitted to signal it.
  event.counterBased = event.signal->set = pool->counterBased;
}

Signal &hostControlled(ze_event_handle_t handle) {
  const auto event = get<Event>(handle);
  require(!event->counterBased, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  return *event->signal;
}

void EventHostSignal(ze_event_handle_t event) {
  runtime().scheduler.setFromHost(hostControlled(event));
}

void EventHostReset(ze_event_handle_t event) { hostControlled(event).set = false; }

template <typename T> ze_result_t synchronize(typename T::Handle handle, uint64_t timeout) {
  const auto object = get<T>(handle);
  return runtime().scheduler.wait(object->signal, timeout, *object);
}

template <typename T> ze_result_t queryStatus(typename T::Handle handle) {
  return synchronize<T>(handle, 0);
}

ze_result_t EventQueryKernelTimestamp(ze_event_handle_t event, ze_kernel_timestamp_result_t *out) {
  const ze_result_t status = queryStatus<Event>(event);
  if (const auto ticks = get<Event>(event)->signal->ticks; status == ZE_RESULT_SUCCESS)
    required(out) = {ticks, ticks};
  return status;
}

void FenceCreate(ze_command_queue_handle_t queue, const ze_fence_desc_t *desc,
                 ze_fence_handle_t *out) {
  const bool signalled = checked(desc, ZE_STRUCTURE_TYPE_FENCE_DESC).flags & ZE_FENCE_FLAG_SIGNALED;
  create<Fence>(out, get<CommandQueue>(queue)).signal->set = signalled;
}

void FenceReset(ze_fence_handle_t fence) { get<Fence>(fence)->signal->set = false; }

} // namespace

void addEventCalls(Dispatch &table) {
  table.EventPool.pfnCreate = EMU_ENTRY(EventPoolCreate);
  table.EventPool.pfnDestroy = entry<destroy<EventPool>>("zeEventPoolDestroy");
  table.Event.pfnCreate = EMU_ENTRY(EventCreate);
  table.Event.pfnDestroy = entry<destroy<Event>>("zeEventDestroy");
  table.Event.pfnHostSignal = EMU_ENTRY(EventHostSignal);
  table.Event.pfnHostReset = EMU_ENTRY(EventHostReset);
  table.Event.pfnHostSynchronize = entry<synchronize<Event>>("zeEventHostSynchronize");
  table.Event.pfnQueryStatus = entry<queryStatus<Event>>("zeEventQueryStatus");
  table.Event.pfnQueryKernelTimestamp = EMU_ENTRY(EventQueryKernelTimestamp);
  table.Fence.pfnCreate = EMU_ENTRY(FenceCreate);
  table.Fence.pfnDestroy = entry<destroy<Fence>>("zeFenceDestroy");
  table.Fence.pfnHostSynchronize = entry<synchronize<Fence>>("zeFenceHostSynchronize");
  table.Fence.pfnQueryStatus = entry<queryStatus<Fence>>("zeFenceQueryStatus");
  table.Fence.pfnReset = EMU_ENTRY(FenceReset);
}

} // namespace emu
