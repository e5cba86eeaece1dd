// The commands that order work and move memory.
#include "api/append.h"

#include "api/entry.h"
#include "api/mutable_list.h"
#include "checks/transfers.h"
#include "core/host_stack.h"
#include "settings/settings.h"

namespace emu {
namespace {

using List = ze_command_list_handle_t;
using EventHandle = ze_event_handle_t;

MemoryRange destinationOf(const char *what, const void *to, std::uint64_t size) {
  return rangeAt(what, AccessKind::Write, to, size);
}

Command copyCommand(void *to, const void *from, std::uint64_t size) {
  return {"copy",
          work::Copy(),
          {destinationOf("the destination of a copy", to, size),
           rangeAt("the source of a copy", AccessKind::Read, from, size)}};
}

/// A barrier that is given events waits for those alone.
void CommandListAppendBarrier(List list, EventHandle signal, uint32_t count, EventHandle *waits) {
  append(list, {.what = "barrier", .afterEarlier = count == 0, .beforeLater = true},
         {signal, count, waits});
}

void CommandListAppendMemoryRangesBarrier(List list, uint32_t, const size_t *, const void **,
                                          EventHandle signal, uint32_t count, EventHandle *waits) {
  CommandListAppendBarrier(list, signal, count, waits);
}

void CommandListAppendSignalEvent(List list, EventHandle event) {
  append(list, signalCommand(), {get<Event>(event)->handle()});
}

void CommandListAppendWaitOnEvents(List list, uint32_t count, EventHandle *events) {
  append(list, {"wait"}, {nullptr, count, events});
}

void CommandListAppendEventReset(List list, EventHandle handle) {
  const auto event = get<Event>(handle);
  require(!event->counterBased, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  append(list, {.what = "event reset", .afterEarlier = true, .resets = event}, {});
}

void CommandListAppendMemoryCopy(List list, void *to, const void *from, size_t size,
                                 EventHandle signal, uint32_t count, EventHandle *waits) {
  append(list, copyCommand(to, from, size), {signal, count, waits});
}

void CommandListAppendMemoryCopyFromContext(List list, void *to, ze_context_handle_t handle,
                                            const void *from, size_t size, EventHandle signal,
                                            uint32_t count, EventHandle *waits) {
  const auto context = get<Context>(handle);
  requireValid(context->driverIndex == get<CommandList>(list)->device->driverIndex,
               "the source context is of another driver");
  Command command = copyCommand(to, from, size);
  command.ranges[1].context = context->id;
  append(list, std::move(command), {signal, count, waits});
}

/// Makes a range, which begins at the base of pitched memory, a box within that memory.
void narrowTo(MemoryRange &range, const ze_copy_region_t &box, uint32_t pitch,
              uint32_t slicePitch) {
  range.pitch = pitch;
  range.slicePitch = slicePitch;
  range.begin = range.rowAt(box.originY, box.originZ) + box.originX;
  range.width = box.width;
  range.height = box.height;
  // A depth of zero means two dimensions.
  range.depth = std::max(box.depth, 1U);
}

void CommandListAppendMemoryCopyRegion(List list, void *toBase, const ze_copy_region_t *toRegion,
                                       uint32_t toPitch, uint32_t toSlicePitch,
                                       const void *fromBase, const ze_copy_region_t *fromRegion,
                                       uint32_t fromPitch, uint32_t fromSlicePitch,
                                       EventHandle signal, uint32_t count, EventHandle *waits) {
  Command command = copyCommand(toBase, fromBase, 0);
  command.what = "region copy";
  MemoryRange &to = command.ranges[0], &from = command.ranges[1];
  narrowTo(to, required(toRegion), toPitch, toSlicePitch);
  narrowTo(from, required(fromRegion), fromPitch, fromSlicePitch);
  checkRegionsMatch(to, from);
  append(list, std::move(command), {signal, count, waits});
}

void CommandListAppendMemoryFill(List list, void *to, const void *pattern, size_t patternSize,
                                 size_t size, EventHandle signal, uint32_t count,
                                 EventHandle *waits) {
  const MemoryRange range = destinationOf("the destination of a fill", to, size);
  checkFill(range, patternSize);
  const auto bytes = arrayOf(static_cast<const std::byte *>(pattern), patternSize);
  append(list, {"fill", work::Fill{Bytes(bytes.begin(), bytes.end())}, {range}},
         {signal, count, waits});
}

/// There is only one memory, so a hint changes nothing.
void CommandListAppendMemoryPrefetch(List handle, const void *pointer, size_t size) {
  const auto list = get<CommandList>(handle);
  checkRange(rangeAt("the range of a hint", AccessKind::Read, pointer, size), list->owner->id,
             *list->device);
}

void CommandListAppendMemAdvise(List list, ze_device_handle_t device, const void *pointer,
                                size_t size, ze_memory_advice_t advice) {
  get<Device>(device);
  // Only a warning: the adapters pass their own flags on as they are, from correct programs.
  if (advice > ZE_MEMORY_ADVICE_CLEAR_SYSTEM_MEMORY_PREFERRED_LOCATION && settings().checks.api)
    reportOnce({.kind = FindingKind::Descriptor,
                .message = "zeCommandListAppendMemAdvise: the advice is unknown",
                .severity = Severity::Warning});
  CommandListAppendMemoryPrefetch(list, pointer, size);
}

MemoryRange timestampAt(const void *to, std::uint64_t size, std::uint64_t alignment) {
  const MemoryRange range = destinationOf("the destination of a timestamp", to, size);
  if (range.begin % alignment != 0)
    forbid(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {FindingKind::Misaligned,
            "the destination is not aligned to " + std::to_string(alignment) + " bytes"});
  return range;
}

void CommandListAppendWriteGlobalTimestamp(List list, uint64_t *to, EventHandle signal,
                                           uint32_t count, EventHandle *waits) {
  append(list, {"timestamp", work::WriteTimestamp(), {timestampAt(to, sizeof *to, sizeof *to)}},
         {signal, count, waits});
}

void CommandListAppendQueryKernelTimestamps(List list, uint32_t eventCount, EventHandle *events,
                                            void *base, const size_t *offsets, EventHandle signal,
                                            uint32_t count, EventHandle *waits) {
  append(list, {"wait"}, {nullptr, count, waits});
  for (std::size_t i = 0; const auto handle : arrayOf(events, eventCount)) {
    constexpr std::size_t size = sizeof(ze_kernel_timestamp_result_t);
    const auto event = get<Event>(handle);
    checkHasTimestamps(*event);
    const void *to = static_cast<char *>(base) + (offsets ? offsets[i] : i * size);
    append(list, {"timestamp query", work::CopyTimestamps{event}, {timestampAt(to, size, 4)}}, {});
    ++i;
  }
  append(list, signalCommand(), {signal});
}

void CommandListAppendHostFunction(List list, ze_host_function_callback_t function, void *argument,
                                   const void *extensions, EventHandle signal, uint32_t count,
                                   EventHandle *waits) {
  requireCurrentApi(*get<CommandList>(list)->device);
  require(function != nullptr, ZE_RESULT_ERROR_INVALID_NULL_POINTER);
  require(!extensions, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  append(list, {"host function", work::CallHost{function, argument}}, {signal, count, waits});
}

} // namespace

void append(ze_command_list_handle_t handle, Command command, const Ordering &ordering) {
  const auto list = get<CommandList>(handle);
  if (ordering.signal)
    command.signals = get<Event>(ordering.signal);
  requireValid(ordering.waits || ordering.waitCount == 0,
               "there is a count of events to wait for, but no array",
               ZE_RESULT_ERROR_INVALID_SIZE);
  for (const auto event : arrayOf(ordering.waits, ordering.waitCount))
    command.waits.push_back(get<Event>(event));
  for (MemoryRange &range : command.ranges)
    range.object = checkRange(range, list->owner->id, *list->device);
  checkCommandSuits(command, *list);
  if (!command.onlyOrders())
    command.submitted = recordHostStack();
  command.afterEarlier |= list->inOrder;
  command.beforeLater |= list->inOrder;
  auto complete = std::make_shared<const Command>(std::move(command));
  if (list->stream) {
    runtime().scheduler.submit(list->stream, std::move(complete), {list, list->owner});
    finishIfSynchronous(list->stream, *list);
  } else if (list->closed) {
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {FindingKind::HandleLifetime, list->name() + " is closed"});
  } else {
    list->recorded.push_back(std::move(complete));
    bindCommandId(*list);
  }
}

void finishIfSynchronous(const std::shared_ptr<Stream> &stream, const Object &owner) {
  if (!stream->synchronous)
    return;
  const ze_result_t result = runtime().scheduler.drain(stream, Scheduler::forever, owner);
  require(result == ZE_RESULT_SUCCESS, result);
}

void addAppendCalls(Dispatch &table) {
  auto &calls = table.CommandList;
  calls.pfnAppendBarrier = EMU_ENTRY(CommandListAppendBarrier);
  calls.pfnAppendMemoryRangesBarrier = EMU_ENTRY(CommandListAppendMemoryRangesBarrier);
  calls.pfnAppendSignalEvent = EMU_ENTRY(CommandListAppendSignalEvent);
  calls.pfnAppendWaitOnEvents = EMU_ENTRY(CommandListAppendWaitOnEvents);
  calls.pfnAppendEventReset = EMU_ENTRY(CommandListAppendEventReset);
  calls.pfnAppendMemoryCopy = EMU_ENTRY(CommandListAppendMemoryCopy);
  calls.pfnAppendMemoryCopyFromContext = EMU_ENTRY(CommandListAppendMemoryCopyFromContext);
  calls.pfnAppendMemoryCopyRegion = EMU_ENTRY(CommandListAppendMemoryCopyRegion);
  calls.pfnAppendMemoryFill = EMU_ENTRY(CommandListAppendMemoryFill);
  calls.pfnAppendMemoryPrefetch = EMU_ENTRY(CommandListAppendMemoryPrefetch);
  calls.pfnAppendMemAdvise = EMU_ENTRY(CommandListAppendMemAdvise);
  calls.pfnAppendWriteGlobalTimestamp = EMU_ENTRY(CommandListAppendWriteGlobalTimestamp);
  calls.pfnAppendQueryKernelTimestamps = EMU_ENTRY(CommandListAppendQueryKernelTimestamps);
  calls.pfnAppendHostFunction = EMU_ENTRY(CommandListAppendHostFunction);
}

} // namespace emu
