#include "checks/pairings.h"

#include "core/reporting.h"

#include <fmt/format.h>

#include <algorithm>

namespace emu {
namespace {

template <typename... Values>
void forbidCall(fmt::format_string<Values...> message, Values &&...values) {
  forbid(ZE_RESULT_ERROR_INVALID_ARGUMENT,
         {FindingKind::InvalidCall, fmt::format(message, std::forward<Values>(values)...)});
}

const Object &contextOf(const Object &object) {
  return object.owner ? contextOf(*object.owner) : object;
}

bool isOnCardOfAny(const Device &device, const std::vector<const Device *> &devices) {
  return devices.empty() || std::ranges::any_of(devices, [&](const Device *other) {
           return device.sharesCardWith(*other);
         });
}

void checkEventSuits(const Event &event, const CommandList &list, bool changed) {
  checkSameContext(event, list);
  // Any device can watch an event in the host's memory, and signal one that is counter-based.
  if (event.pool() && (changed ? !event.counterBased : !event.hostVisible) &&
      !isOnCardOfAny(*list.device, event.pool()->devices))
    forbidCall("the pool of {} was not created for the device of {}", event.name(), list.name());
}

} // namespace

void requireValid(bool holds, const char *otherwise, ze_result_t result) {
  if (!holds)
    refuse(result, {FindingKind::InvalidCall, otherwise});
}

void checkSameContext(const Object &used, const Object &user) {
  if (&contextOf(used) != &contextOf(user))
    forbidCall("{} belongs to another context than {}", used.name(), user.name());
}

void checkContextHasDevice(const Context &context, const Device &device) {
  if (context.driverIndex != device.driverIndex || !isOnCardOfAny(device, context.devices))
    forbidCall("{} was not created for {}", context.name(), device.name());
}

void checkCommandSuits(const Command &command, const CommandList &list) {
  for (const auto &event : command.waits)
    checkEventSuits(*event, list, false);
  for (const auto &event : {command.signals, command.resets})
    if (event)
      checkEventSuits(*event, list, true);
  if (command.signals && command.signals->counterBased && !list.takesCounterBasedEvents)
    forbidCall("{} is counter-based, and {} is not in order", command.signals->name(), list.name());
  if (const auto kernel = command.kernel()) {
    checkSameContext(*kernel, list);
    if (!kernel->device->sharesCardWith(*list.device))
      forbidCall("{} was built for another device than that of {}", kernel->name(), list.name());
    if (list.ordinal != 0)
      forbidCall("{} is for a copy engine, which runs no kernels", list.name());
  }
}

void checkListSuits(const CommandList &list, const Object &runner, const Stream &stream) {
  requireValid(!list.stream, "an immediate list cannot be executed",
               ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE);
  checkSameContext(list, runner);
  if (!list.device->sharesCardWith(*stream.device))
    forbidCall("{} is for another device than {}", list.name(), runner.name());
  if (list.ordinal != stream.ordinal && runner.kind() == ObjectKind::CommandQueue)
    forbidCall("{} has ordinal {}, and {} has ordinal {}", list.name(), list.ordinal, runner.name(),
               stream.ordinal);
}

void checkHasTimestamps(const Event &event) {
  if (!event.timestamps)
    forbidCall("{} was not created with the flag for kernel timestamps", event.name());
}

} // namespace emu
