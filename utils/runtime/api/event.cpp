// Event pools, events and fences.
#include "api/entry.h"

#include <fmt/format.h>

namespace emu {
namespace {

/// The stype of Intel's zex_counter_based_event_desc_t, which has the members and flags of the
/// standard descriptor.
constexpr auto intelCounterBasedType = ze_structure_type_t(0x3001c);

void EventPoolCreate(ze_context_handle_t contextHandle, const ze_event_pool_desc_t *desc,
                     uint32_t deviceCount, ze_device_handle_t *handles,
                     ze_event_pool_handle_t *out) {
  const auto context = get<Context>(contextHandle);
  checkAtMost("flags", checked(desc, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC).flags, 0xf);
  requireValid(desc->count > 0, "the pool is to hold no events", ZE_RESULT_ERROR_INVALID_SIZE);
  const std::vector<const Device *> devices = getDevices(handles, deviceCount);
  for (const Device *device : devices)
    checkContextHasDevice(*context, *device);
  EventPool &pool = create<EventPool>(out, context);
  pool.capacity = desc->count;
  pool.devices = devices;
  if (desc->flags & ZE_EVENT_POOL_FLAG_IPC)
    pool.states = SharedFile::create(desc->count);
  pool.traits = {.counterBased =
                     bool(findInChain(desc, ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC)),
                 .timestamps = bool(desc->flags & (ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP |
                                                   ZE_EVENT_POOL_FLAG_KERNEL_MAPPED_TIMESTAMP)),
                 .hostVisible = bool(desc->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE)};
}

template <typename Desc>
Event &createEvent(ze_event_handle_t *out, std::shared_ptr<Object> owner, const Desc &desc,
                   const EventTraits &traits) {
  checkAtMost("signal", desc.signal, 0x7);
  checkAtMost("wait", desc.wait, 0x7);
  Event &event = create<Event>(out, std::move(owner));
  static_cast<EventTraits &>(event) = traits;
  // A counter-based event is complete until a command is submitted to signal it.
  event.signal->set = traits.counterBased;
  return event;
}

void EventCreate(ze_event_pool_handle_t handle, const ze_event_desc_t *desc,
                 ze_event_handle_t *out) {
  const auto pool = get<EventPool>(handle);
  if (checked(desc, ZE_STRUCTURE_TYPE_EVENT_DESC).index >= pool->capacity)
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {FindingKind::Descriptor, fmt::format("index {} is outside {}, which holds {} events",
                                                 desc->index, pool->name(), pool->capacity)});
  if (pool->takenIndices.contains(desc->index))
    forbid(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {FindingKind::InvalidCall,
            fmt::format("index {} of {} is in use by another event", desc->index, pool->name())});
  Event &event = createEvent(out, pool, *desc, pool->traits);
  event.index = desc->index;
  pool->takenIndices.insert(desc->index);
  if (!pool->states || event.counterBased)
    return;
  event.signal->shared = {pool->states,
                          static_cast<std::atomic<bool> *>(pool->states->bytes) + desc->index};
  // Only in the pool's own process is a new event also a reset.
  if (!pool->opened)
    Scheduler::reset(*event.signal);
  runtime().scheduler.follow(event.signal);
}

void EventPoolDestroy(ze_event_pool_handle_t pool) {
  requireValid(!get<EventPool>(pool)->opened,
               "the pool is another process's, and takes zeEventPoolCloseIpcHandle");
  destroy<EventPool>(pool);
}

template <ze_structure_type_t Type>
void createCounterBased(ze_context_handle_t context, ze_device_handle_t handle,
                        const ze_event_counter_based_desc_t *desc, ze_event_handle_t *out) {
  const auto device = get<Device>(handle);
  requireCurrentApi(*device);
  checkAtMost("flags", checked(desc, Type).flags, 0x7f);
  if (findInChain(desc, ZE_STRUCTURE_TYPE_EVENT_COUNTER_BASED_EXTERNAL_SYNC_ALLOCATION_DESC) ||
      findInChain(desc, ZE_STRUCTURE_TYPE_EVENT_COUNTER_BASED_EXTERNAL_AGGREGATE_STORAGE_DESC))
    refuse(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
           {FindingKind::Unsupported, "counters in the program's own memory are not emulated"});
  createEvent(out, getContextOf(context, *device), *desc,
              {.counterBased = true,
               .timestamps = bool(desc->flags & (ZE_EVENT_COUNTER_BASED_FLAG_DEVICE_TIMESTAMP |
                                                 ZE_EVENT_COUNTER_BASED_FLAG_HOST_TIMESTAMP))});
}

void EventDestroy(ze_event_handle_t handle) {
  const auto event = get<Event>(handle);
  destroy<Event>(handle);
  if (event->pool())
    event->pool()->takenIndices.erase(event->index);
}

Signal &hostControlled(ze_event_handle_t handle) {
  const auto event = get<Event>(handle);
  require(!event->counterBased, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  return *event->signal;
}

void EventHostSignal(ze_event_handle_t event) {
  runtime().scheduler.setFromHost(hostControlled(event));
}

void EventHostReset(ze_event_handle_t event) { Scheduler::reset(hostControlled(event)); }

template <typename T> ze_result_t synchronize(typename T::Handle handle, uint64_t timeout) {
  const auto object = get<T>(handle);
  return runtime().scheduler.wait(object->signal, timeout, *object);
}

template <typename T> ze_result_t queryStatus(typename T::Handle handle) {
  return synchronize<T>(handle, 0);
}

ze_result_t EventQueryKernelTimestamp(ze_event_handle_t event, ze_kernel_timestamp_result_t *out) {
  checkHasTimestamps(*get<Event>(event));
  const ze_result_t status = queryStatus<Event>(event);
  if (const auto ticks = get<Event>(event)->signal->ticks; status == ZE_RESULT_SUCCESS)
    required(out) = {ticks, ticks};
  return status;
}

void FenceCreate(ze_command_queue_handle_t queue, const ze_fence_desc_t *desc,
                 ze_fence_handle_t *out) {
  checkAtMost("flags", checked(desc, ZE_STRUCTURE_TYPE_FENCE_DESC).flags, 0x1);
  const bool signalled = desc->flags & ZE_FENCE_FLAG_SIGNALED;
  create<Fence>(out, get<CommandQueue>(queue)).signal->set = signalled;
}

void FenceReset(ze_fence_handle_t fence) { get<Fence>(fence)->signal->set = false; }

} // namespace

ze_pfnEventCounterBasedCreate_t intelCounterBasedEventCreate() {
  return entry<createCounterBased<intelCounterBasedType>>("zexCounterBasedEventCreate2");
}

void addEventCalls(Dispatch &table) {
  table.EventPool.pfnCreate = EMU_ENTRY(EventPoolCreate);
  table.EventPool.pfnDestroy = EMU_ENTRY(EventPoolDestroy);
  table.Event.pfnCreate = EMU_ENTRY(EventCreate);
  table.Event.pfnDestroy = EMU_ENTRY(EventDestroy);
  table.Event.pfnCounterBasedCreate =
      entry<createCounterBased<ZE_STRUCTURE_TYPE_EVENT_COUNTER_BASED_DESC>>(
          "zeEventCounterBasedCreate");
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
