#include "checks/lifetime.h"

#include "core/reporting.h"
#include "settings/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace emu {

void checkNotInUse(const Object &object) {
  if (settings().checks && object.pendingUses > 0)
    refuse(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
           {FindingKind::HandleLifetime,
            object.name() + " is in use by a command that has not finished"});
}

void checkNoChildren(const Object &object, const Objects &objects) {
  if (!settings().checks || object.children == 0 || object.kind() == ObjectKind::Context)
    return;
  const auto live = objects.live();
  const auto child =
      std::ranges::find(live, &object, [](const auto &other) { return other->owner.get(); });
  const std::string others =
      object.children > 1 ? fmt::format(" and {} more", object.children - 1) : "";
  refuse(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
         {FindingKind::HandleLifetime,
          fmt::format("{} is destroyed before its {}{}", object.name(), (*child)->name(), others)});
}

void checkOwnerAlive(const Object &object) {
  // Level Zero does not forbid it for a module, and libsycl releases its programs last.
  if (object.owner && object.owner->destroyed && object.kind() != ObjectKind::Module &&
      settings().checks)
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {FindingKind::HandleLifetime,
            fmt::format("{} was destroyed before its {}", object.owner->name(), object.name())});
}

void checkRecordedHandles(const CommandList &list) {
  if (!settings().checks)
    return;
  const auto check = [&](const Object *object) {
    if (object && object->destroyed)
      refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
             {FindingKind::HandleLifetime,
              fmt::format("{} uses {}, which was already destroyed", list.name(), object->name())});
  };
  for (const auto &command : list.recorded) {
    check(command->kernel.get());
    check(command->signals.get());
    check(command->resets.get());
    for (const auto &event : command->waits)
      check(event.get());
  }
}

} // namespace emu
