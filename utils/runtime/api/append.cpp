// The commands that order work and move memory.
#include "api/append.h"

#include "api/entry.h"
#include "checks/transfers.h"

namespace emu {
namespace {

using List = ze_command_list_handle_t;
using EventHandle = ze_event_handle_t;

/// A command whose accesses are checked now, and again when it runs.
template <std::size_t N, typename Body>
Command touching(const char *what, const std::array<Access, N> &accesses, Body body) {
  std::ranges::for_each(accesses, checkAccess);
  return {what, [accesses, body = std::move(body)](const Execution &execution) {
            if (!std::ranges::all_of(accesses, recheckAccess))
              return false;
            body(execution);
            return true;
          }};
}

std::array<Access, 2> copyAccesses(const void *to, std::uint64_t toSize, const void *from,
                                   std::uint64_t fromSize) {
  return {{{"the destination of a copy", to, toSize}, {"the source of a copy", from, fromSize}}};
}

void CommandListAppendBarrier(List list, EventHandle signal, uint32_t count, EventHandle *waits) {
  append(list, {"barrier"}, {signal, count, waits});
}

void CommandListAppendMemoryRangesBarrier(List list, uint32_t, const size_t *, const void **,
                                          EventHandle signal, uint32_t count, EventHandle *waits) {
  CommandListAppendBarrier(list, signal, count, waits);
}

void CommandListAppendSignalEvent(List list, EventHandle event) {
  append(list, {"signal"}, {get<Event>(event)->handle()});
}

void CommandListAppendWaitOnEvents(List list, uint32_t count, EventHandle *events) {
  append(list, {"wait"}, {nullptr, count, events});
}

void CommandListAppendEventReset(List list, EventHandle handle) {
  const auto event = get<Event>(handle);
  require(!event->counterBased, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  append(list, {.what = "event reset", .resets = event}, {});
}

void CommandListAppendMemoryCopy(List list, void *to, const void *from, size_t size,
                                 EventHandle signal, uint32_t count, EventHandle *waits) {
  const auto copy = [=](const Execution &) {
    if (size > 0)
      runtime().engine->copy(to, from, size);
  };
  append(list, touching("copy", copyAccesses(to, size, from, size), copy), {signal, count, waits});
}

void CommandListAppendMemoryCopyFromContext(List list, void *to, ze_context_handle_t context,
                                            const void *from, size_t size, EventHandle signal,
                                            uint32_t count, EventHandle *waits) {
  get<Context>(context);
  CommandListAppendMemoryCopy(list, to, from, size, signal, count, waits);
}

/// A box of bytes within pitched memory.
struct Box {
  std::uint64_t row(std::uint64_t y, std::uint64_t z) const {
    return base + (region.originZ + z) * slicePitch + (region.originY + y) * pitch + region.originX;
  }
  void *rowPointer(std::uint64_t y, std::uint64_t z) const {
    return reinterpret_cast<void *>(row(y, z));
  }
  /// A depth of zero means two dimensions.
  std::uint32_t slices() const { return std::max(region.depth, 1U); }
  std::uint64_t span() const {
    return region.width == 0 || region.height == 0
               ? 0
               : row(region.height - 1, slices() - 1) + region.width - row(0, 0);
  }

  std::uint64_t base;
  ze_copy_region_t region;
  std::uint64_t pitch, slicePitch;
};

void CommandListAppendMemoryCopyRegion(List list, void *toBase, const ze_copy_region_t *toRegion,
                                       uint32_t toPitch, uint32_t toSlicePitch,
                                       const void *fromBase, const ze_copy_region_t *fromRegion,
                                       uint32_t fromPitch, uint32_t fromSlicePitch,
                                       EventHandle signal, uint32_t count, EventHandle *waits) {
  const Box to = {std::uint64_t(toBase), required(toRegion), toPitch, toSlicePitch};
  const Box from = {std::uint64_t(fromBase), required(fromRegion), fromPitch, fromSlicePitch};
  require(to.region.width == from.region.width && to.region.height == from.region.height &&
              to.slices() == from.slices(),
          ZE_RESULT_ERROR_INVALID_ARGUMENT);
  const auto copy = [=](const Execution &) {
    for (std::uint32_t z = 0; z < to.slices() && to.span() > 0; ++z)
      for (std::uint32_t y = 0; y < to.region.height; ++y)
        runtime().engine->copy(to.rowPointer(y, z), from.rowPointer(y, z), to.region.width);
  };
  const auto accesses =
      copyAccesses(to.rowPointer(0, 0), to.span(), from.rowPointer(0, 0), from.span());
  append(list, touching("region copy", accesses, copy), {signal, count, waits});
}

void CommandListAppendMemoryFill(List list, void *to, const void *pattern, size_t patternSize,
                                 size_t size, EventHandle signal, uint32_t count,
                                 EventHandle *waits) {
  require(patternSize > 0, ZE_RESULT_ERROR_INVALID_SIZE);
  const auto bytes = arrayOf(static_cast<const std::byte *>(pattern), patternSize);
  auto fill = [=, kept = Bytes(bytes.begin(), bytes.end())](const Execution &) {
    if (size > 0)
      runtime().engine->fill(to, kept, size);
  };
  const std::array accesses = {Access{"the destination of a fill", to, size}};
  append(list, touching("fill", accesses, std::move(fill)), {signal, count, waits});
}

/// There is only one memory, so a hint changes nothing.
void CommandListAppendMemoryPrefetch(List list, const void *pointer, size_t size) {
  get<CommandList>(list);
  checkAccess({"the range of a hint", pointer, size});
}

void CommandListAppendMemAdvise(List list, ze_device_handle_t device, const void *pointer,
                                size_t size, ze_memory_advice_t) {
  get<Device>(device);
  CommandListAppendMemoryPrefetch(list, pointer, size);
}

void CommandListAppendWriteGlobalTimestamp(List list, uint64_t *to, EventHandle signal,
                                           uint32_t count, EventHandle *waits) {
  const auto write = [to](const Execution &execution) {
    const std::uint64_t ticks = execution.device.ticks(nanosecondsNow());
    runtime().engine->copy(to, &ticks, sizeof ticks);
  };
  const std::array accesses = {Access{"the destination of a timestamp", to, sizeof *to}};
  append(list, touching("timestamp", accesses, write), {signal, count, waits});
}

void CommandListAppendQueryKernelTimestamps(List list, uint32_t eventCount, EventHandle *events,
                                            void *base, const size_t *offsets, EventHandle signal,
                                            uint32_t count, EventHandle *waits) {
  append(list, {"wait"}, {nullptr, count, waits});
  for (std::size_t i = 0; const auto handle : arrayOf(events, eventCount)) {
    constexpr std::size_t size = sizeof(ze_kernel_timestamp_result_t);
    void *to = static_cast<char *>(base) + (offsets ? offsets[i] : i * size);
    const auto write = [to, event = get<Event>(handle)](const Execution &) {
      const std::lock_guard guard(driverLock);
      const ze_kernel_timestamp_result_t result = {event->signal->ticks, event->signal->ticks};
      runtime().engine->copy(to, &result, size);
    };
    const std::array accesses = {Access{"the destination of a timestamp", to, size}};
    append(list, touching("timestamp query", accesses, write), {});
    ++i;
  }
  append(list, {"signal"}, {signal});
}

} // namespace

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
}

} // namespace emu
