// Command queues and lists: their lives, and submission.
#include "api/append.h"
#include "api/entry.h"
#include "api/mutable_list.h"

namespace emu {
namespace {

void requireOrdinal(const Device &device, std::uint32_t ordinal) {
  requireValid(ordinal == 0 || (ordinal == 1 && device.shape.copyEngines > 0),
               "the device has no command queue group of this ordinal");
}

/// The stream is nameless until its owner exists.
std::shared_ptr<Stream> makeStream(ze_context_handle_t context, ze_device_handle_t handle,
                                   const ze_command_queue_desc_t *desc) {
  const auto device = get<Device>(handle);
  requireOrdinal(*device, checked(desc, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC).ordinal);
  requireValid(desc->index <
                   (desc->ordinal == 0 ? device->shape.slices : device->shape.copyEngines),
               "the command queue group has no queue of this index");
  checkAtMost("flags", desc->flags, 0x7);
  checkAtMost("mode", desc->mode, ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
  checkAtMost("priority", desc->priority, ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH);
  return std::make_shared<Stream>(Stream{"", device, getContextOf(context, *device)->id,
                                         desc->ordinal,
                                         desc->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS});
}

/// Whole lists run first in, first out.
void submitLists(const std::shared_ptr<Stream> &stream, const std::shared_ptr<Object> &owner,
                 std::span<ze_command_list_handle_t> handles) {
  for (const auto handle : handles) {
    const auto list = get<CommandList>(handle);
    checkListSuits(*list, *owner, *stream);
    if (!list->closed)
      refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
             {FindingKind::HandleLifetime, list->name() + " has not been closed"});
    checkRecordedHandles(*list);
    if (owner->kind() == ObjectKind::CommandQueue)
      checkNotInUse(*list);
  }
  const auto boundary = std::make_shared<const Command>(
      Command{.what = "start of a list", .afterEarlier = true, .beforeLater = true});
  for (const auto handle : handles) {
    const auto list = get<CommandList>(handle);
    runtime().scheduler.submit(stream, boundary, {});
    for (const auto &command : list->recorded)
      runtime().scheduler.submit(stream, command, {list, owner, owner->owner});
  }
}

void CommandQueueCreate(ze_context_handle_t context, ze_device_handle_t device,
                        const ze_command_queue_desc_t *desc, ze_command_queue_handle_t *out) {
  const auto stream = makeStream(context, device, desc);
  CommandQueue &queue = create<CommandQueue>(out, get<Context>(context));
  queue.stream = stream;
  stream->name = queue.name();
}

void CommandQueueExecuteCommandLists(ze_command_queue_handle_t handle, uint32_t count,
                                     ze_command_list_handle_t *lists, ze_fence_handle_t signal) {
  const auto queue = get<CommandQueue>(handle);
  const auto fence = signal ? get<Fence>(signal) : nullptr;
  requireValid(count > 0, "there is no list to execute", ZE_RESULT_ERROR_INVALID_SIZE);
  requireValid(!fence || fence->owner == queue, "the fence was created for another queue",
               ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT);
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
  checkAtMost("flags", desc->flags, 0x3f);
  CommandList &list = create<CommandList>(out, getContextOf(context, *device));
  list.inOrder = list.takesCounterBasedEvents = desc->flags & ZE_COMMAND_LIST_FLAG_IN_ORDER;
  list.device = device;
  list.ordinal = ordinal;
  list.isMutable = findInChain(desc, ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_DESC) != nullptr;
}

void CommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
                                const ze_command_queue_desc_t *desc,
                                ze_command_list_handle_t *out) {
  const auto stream = makeStream(context, device, desc);
  CommandList &list = create<CommandList>(out, get<Context>(context));
  list.device = stream->device;
  list.ordinal = desc->ordinal;
  list.inOrder = list.takesCounterBasedEvents = desc->flags & ZE_COMMAND_QUEUE_FLAG_IN_ORDER;
  list.stream = stream;
  stream->name = list.name();
}

void CommandListClose(ze_command_list_handle_t handle) {
  const auto list = get<CommandList>(handle);
  applyUpdates(*list);
  list->closed = true;
}

void CommandListReset(ze_command_list_handle_t handle) {
  const auto list = get<CommandList>(handle);
  checkNotInUse(*list);
  list->recorded.clear();
  list->mutableCommands.clear();
  list->closed = false;
}

std::shared_ptr<CommandList> getImmediate(ze_command_list_handle_t handle) {
  auto list = get<CommandList>(handle);
  requireValid(list->stream != nullptr, "the list is not immediate");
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
  append(handle, {.what = "end of a list", .afterEarlier = true, .beforeLater = true}, {signal});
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
  table.CommandList.pfnHostSynchronize = EMU_ENTRY(CommandListHostSynchronize);
  table.CommandListExp.pfnImmediateAppendCommandListsExp =
      EMU_ENTRY(CommandListImmediateAppendCommandListsExp);
  table.CommandList.pfnGetDeviceHandle = EMU_ENTRY(CommandListGetDeviceHandle);
  table.CommandList.pfnGetContextHandle = EMU_ENTRY(CommandListGetContextHandle);
  table.CommandList.pfnGetOrdinal = EMU_ENTRY(CommandListGetOrdinal);
  table.CommandList.pfnIsImmediate = EMU_ENTRY(CommandListIsImmediate);
}

} // namespace emu
