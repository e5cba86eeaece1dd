// Faults in the order of commands.
#include "api/entry.h"
#include "faults/layer.h"

namespace emu {
namespace {

void loseEvents(Dispatch &table) {
  wrap(table.CommandList.pfnAppendLaunchKernel,
       [](auto append, auto list, auto kernel, auto groups, auto signal, auto... waits) {
         if (signal && soundDispatch().Event.pfnQueryStatus(signal) == ZE_RESULT_SUCCESS) {
           // A counter-based event is complete until something is submitted to signal it.
           const std::lock_guard guard(driverLock);
           get<Event>(signal)->signal = std::make_shared<Signal>();
         }
         return append(list, kernel, groups, nullptr, waits...);
       });
}

void signalEarly(Dispatch &table) {
  wrap(table.CommandList.pfnAppendLaunchKernel,
       [](auto append, auto list, auto kernel, auto groups, auto signal, auto... waits) {
         soundDispatch().CommandList.pfnAppendBarrier(list, signal, waits...);
         return append(list, kernel, groups, nullptr, 0, nullptr);
       });
}

void ignoreWaits(Dispatch &table) {
  wrap(table.CommandList.pfnAppendLaunchKernel,
       [](auto append, auto list, auto kernel, auto groups, auto signal, auto...) {
         return append(list, kernel, groups, signal, 0, nullptr);
       });
  wrap(table.CommandList.pfnAppendWaitOnEvents, [](auto...) { return ZE_RESULT_SUCCESS; });
}

void dropInOrderFlags(Dispatch &table) {
  const auto unordered = [](auto create, auto context, auto device, auto desc, auto list) {
    const ze_result_t result = create(context, device, desc, list);
    const std::lock_guard guard(driverLock);
    if (result == ZE_RESULT_SUCCESS)
      get<CommandList>(*list)->inOrder = false;
    return result;
  };
  wrap(table.CommandList.pfnCreate, unordered);
  wrap(table.CommandList.pfnCreateImmediate, unordered);
}

void dropBarriers(Dispatch &table) {
  wrap(table.CommandList.pfnAppendBarrier, [](auto, auto list, auto signal, auto...) {
    // An empty fill signals the event, and orders nothing.
    return soundDispatch().CommandList.pfnAppendMemoryFill(list, nullptr, "", 1, 0, signal, 0,
                                                           nullptr);
  });
}

void startCopiesEarly(Dispatch &table) {
  wrap(table.CommandList.pfnAppendMemoryCopy,
       [](auto append, auto list, auto to, auto from, auto size, auto signal, auto...) {
         return append(list, to, from, size, signal, 0, nullptr);
       });
}

void ignoreBarrierWaits(Dispatch &table) {
  wrap(table.CommandList.pfnAppendBarrier, [](auto append, auto list, auto signal, auto...) {
    return append(list, signal, 0, nullptr);
  });
  wrap(table.CommandList.pfnAppendWaitOnEvents, [](auto...) { return ZE_RESULT_SUCCESS; });
}

void waitForFirstEventOnly(Dispatch &table) {
  wrap(table.CommandList.pfnAppendLaunchKernel,
       [](auto append, auto list, auto kernel, auto groups, auto signal, uint32_t count,
          auto waits) { return append(list, kernel, groups, signal, std::min(count, 1U), waits); });
}

/// What a prefetch, an advice or a mere wait has in place of an event of its own.
void loseSeparateSignals(Dispatch &table) {
  wrap(table.CommandList.pfnAppendSignalEvent, [](auto...) { return ZE_RESULT_SUCCESS; });
}

void returnFromListWaitEarly(Dispatch &table) {
  wrap(table.CommandList.pfnHostSynchronize, [](auto wait, auto list, auto timeout) {
    return isFirstTime(list, 0) ? wait(list, timeout) : ZE_RESULT_SUCCESS;
  });
}

} // namespace

std::span<const Fault> orderingFaults() {
  static constexpr Fault faults[] = {
      {"event-lost", loseEvents},
      {"event-early", signalEarly},
      {"wait-list-ignored", ignoreWaits},
      {"in-order-flag-dropped", dropInOrderFlags},
      {"list-barrier-dropped", dropBarriers},
      {"copy-wait-list-ignored", startCopiesEarly},
      {"barrier-wait-list-ignored", ignoreBarrierWaits},
      {"wait-list-truncated", waitForFirstEventOnly},
      {"signal-command-dropped", loseSeparateSignals},
      {"list-wait-returns-early", returnFromListWaitEarly},
  };
  return faults;
}

} // namespace emu
