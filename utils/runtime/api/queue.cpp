// Command queues and lists: their lives, and submission.
#include "api/append.h"
#include "api/entry.h"

namespace emu {
namespace {

void requireOrdinal(const Device &device, std::uint32_t ordinal) {
  require(ordinal == 0 || (ordinal == 1 && device.shape.copyEngines > 0),
          ZE_RESULT_ERROR_INVALID_ARGUMENT);
}

/// The stream is nameless until its owner exists.
std::shared_ptr<Stream> makeStream(ze_device_handle_t handle, const ze_command_queue_desc_t *desc) {
  const auto device = get<Device>(handle);
  requireOrdinal(*device, checked(desc, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC).ordinal);
  require(desc->index < (desc->ordinal == 0 ? device->shape.slices : device->shape.copyEngines),
          ZE_RESULT_ERROR_INVALID_ARGUMENT);
  return std::make_shared<Stream>(
      Stream{"", device, desc->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS});
}

void finishIfSynchronous(const std::shared_ptr<Stream> &stream, const Object &owner) {
  if (!stream->synchronous)
    return;
  const ze_result_t result = runtime().scheduler.drain(stream, Scheduler::forever, owner);
  require(result == ZE_RESULT_SUCCESS, result);
}

void submitLists(const std::shared_ptr<Stream> &stream, const std::shared_ptr<Object> &owner,
                 std::span<ze_command_list_handle_t> handles) {
  for (const auto handle : handles) {
    const auto list = get<CommandList>(handle);
    require(!list->stream, ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE);
    if (!list->closed)
      refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
             {FindingKind::HandleLifetime, list->name() + " has not been closed"});
    checkRecordedHandles(*list);
  }
  for (const auto handle : handles) {
    const auto list = get<CommandList>(handle);
    for (const auto &command : list->recorded)
      runtime().scheduler.submit(stream, command, {list, owner});
  }
}

void CommandQueueCreate(ze_context_handle_t context, ze_device_handle_t device,
                        const ze_command_queue_desc_t *desc, ze_command_queue_handle_t *out) {
  const auto stream = makeStream(device, desc);
  CommandQueue &queue = create<CommandQueue>(out, get<Context>(context));
  queue.stream = stream;
  stream->name = queue.name();
}

void CommandQueueExecuteCommandLists(ze_command_queue_handle_t handle, uint32_t count,
                                     ze_command_list_handle_t *lists, ze_fence_handle_t signal) {
  const auto queue = get<CommandQueue>(handle);
  const auto fence = signal ? get<Fence>(signal) : nullptr;
  require(count > 0, ZE_RESULT_ERROR_INVALID_SIZE);
  require(!fence || fence->owner == queue, ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT);
  submitLists(queue->stream, queue, arrayOf(lists, count));
  if (fence) {
    fence->signal->set = false;
    runtime().scheduler.submit(queue->stream, fence);
  }
  finishIfSynchronous(queue->stream, *queue);
}

ze_result_t CommandQueueSynchronize(ze_command_queue_handle_t handle, uint64_t timeout) {
  const auto queue = get<CommandQueue>(handle);
  return runtime().scheduler.drain(queue->stream, timeout, *queue);
}

void CommandListCreate(ze_context_handle_t context, ze_device_handle_t deviceHandle,
                       const ze_command_list_desc_t *desc, ze_command_list_handle_t *out) {
  const auto device = get<Device>(deviceHandle);
  const auto ordinal = checked(desc, ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC).commandQueueGroupOrdinal;
  requireOrdinal(*device, ordinal);
  CommandList &list = create<CommandList>(out, get<Context>(context));
  list.device = device;
  list.ordinal = ordinal;
}

void CommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
                                const ze_command_queue_desc_t *desc,
                                ze_command_list_handle_t *out) {
  const auto stream = makeStream(device, desc);
  CommandList &list = create<CommandList>(out, get<Context>(context));
  list.device = stream->device;
  list.ordinal = desc->ordinal;
  list.stream = stream;
  stream->name = list.name();
}

void CommandListClose(ze_command_list_handle_t list) { get<CommandList>(list)->closed = true; }

void CommandListReset(ze_command_list_handle_t handle) {
  const auto list = get<CommandList>(handle);
  checkNotInUse(*list);
  list->recorded.clear();
  list->closed = false;
}

std::shared_ptr<CommandList> getImmediate(ze_command_list_handle_t handle) {
  auto list = get<CommandList>(handle);
  require(list->stream != nullptr, ZE_RESULT_ERROR_INVALID_ARGUMENT);
  return list;
}

ze_result_t CommandListHostSynchronize(ze_command_list_handle_t handle, uint64_t timeout) {
  const auto list = getImmediate(handle);
  return runtime().scheduler.drain(list->stream, timeout, *list);
}

void CommandListImmediateAppendCommandListsExp(ze_command_list_handle_t handle, uint32_t count,
                                               ze_command_list_handle_t *lists,
                                               ze_event_handle_t signal, uint32_t waitCount,
                                               ze_event_handle_t *waits) {
  const auto list = getImmediate(handle);
  append(handle, {"wait"}, {nullptr, waitCount, waits});
  submitLists(list->stream, list, arrayOf(lists, count));
  append(handle, {"signal"}, {signal});
}

void CommandListGetDeviceHandle(ze_command_list_handle_t list, ze_device_handle_t *device) {
  required(device) = get<CommandList>(list)->device->handle();
}

void CommandListGetContextHandle(ze_command_list_handle_t list, ze_context_handle_t *context) {
  required(context) = static_cast<Context &>(*get<CommandList>(list)->owner).handle();
}

void CommandListGetOrdinal(ze_command_list_handle_t list, uint32_t *ordinal) {
  required(ordinal) = get<CommandList>(list)->ordinal;
}

void CommandListIsImmediate(ze_command_list_handle_t list, ze_bool_t *isImmediate) {
  required(isImmediate) = get<CommandList>(list)->stream != nullptr;
}

} // namespace

void append(ze_command_list_handle_t handle, Command command, const Ordering &ordering) {
  const auto list = get<CommandList>(handle);
  if (ordering.signal)
    command.signals = get<Event>(ordering.signal);
  for (const auto event : arrayOf(ordering.waits, ordering.waitCount))
    command.waits.push_back(get<Event>(event));
  auto complete = std::make_shared<const Command>(std::move(command));
  if (list->stream) {
    runtime().scheduler.submit(list->stream, std::move(complete), {list});
    finishIfSynchronous(list->stream, *list);
  } else if (list->closed) {
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {FindingKind::HandleLifetime, list->name() + " is closed"});
  } else {
    list->recorded.push_back(std::move(complete));
  }
}

void addQueueCalls(Dispatch &table) {
  table.CommandQueue.pfnCreate = EMU_ENTRY(CommandQueueCreate);
  table.CommandQueue.pfnDestroy = entry<destroy<CommandQueue>>("zeCommandQueueDestroy");
  table.CommandQueue.pfnExecuteCommandLists = EMU_ENTRY(CommandQueueExecuteCommandLists);
  table.CommandQueue.pfnSynchronize = EMU_ENTRY(CommandQueueSynchronize);
  table.CommandList.pfnCreate = EMU_ENTRY(CommandListCreate);
  table.CommandList.pfnCreateImmediate = EMU_ENTRY(CommandListCreateImmediate);
  table.CommandList.pfnDestroy = entry<destroy<CommandList>>("zeCommandListDestroy");
  table.CommandList.pfnClose = EMU_ENTRY(CommandListClose);
  table.CommandList.pfnReset = EMU_ENTRY(CommandListReset);
  table.newer.listHostSynchronize = EMU_ENTRY(CommandListHostSynchronize);
  table.newer.listImmediateAppendLists = EMU_ENTRY(CommandListImmediateAppendCommandListsExp);
  table.newer.listGetDeviceHandle = EMU_ENTRY(CommandListGetDeviceHandle);
  table.newer.listGetContextHandle = EMU_ENTRY(CommandListGetContextHandle);
  table.newer.listGetOrdinal = EMU_ENTRY(CommandListGetOrdinal);
  table.newer.listIsImmediate = EMU_ENTRY(CommandListIsImmediate);
}

} // namespace emu
