#include "checks/lifetime.h"

#include "core/reporting.h"
#include "settings/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <dlfcn.h>
#include <execinfo.h>

namespace emu {
namespace {

/// Level Zero does not forbid it for a module, and libsycl releases its programs last.
bool mustNotOutliveOwner(const Object &object) { return object.kind() != ObjectKind::Module; }

/// Whether this call comes from one of the SYCL runtime's Level Zero adapters.
bool calledByAdapter() {
  void *frames[16];
  return std::any_of(frames, frames + backtrace(frames, std::size(frames)), [](void *frame) {
    Dl_info library;
    if (!dladdr(frame, &library))
      return false;
    const std::string_view path = library.dli_fname;
    return path.find("ur_adapter_level_zero") != path.npos ||
           path.find("pi_level_zero") != path.npos;
  });
}

} // namespace

void checkNotInUse(const Object &object) {
  if (settings().checks.api && object.pendingUses > 0)
    refuse(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
           {FindingKind::HandleLifetime,
            object.name() + " is in use by a command that has not finished"});
}

void checkNoChildren(const Object &object, const Objects &objects) {
  if (!settings().checks.api || object.children == 0)
    return;
  for (const auto &child : objects.live())
    if (child->owner.get() == &object && mustNotOutliveOwner(*child)) {
      if (calledByAdapter())
        return;
      refuse(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
             {FindingKind::HandleLifetime,
              fmt::format("{} is destroyed before its {}", object.name(), child->name())});
    }
}

void checkOwnerAlive(const Object &object) {
  if (object.owner && object.owner->destroyed && mustNotOutliveOwner(object) &&
      settings().checks.api)
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {FindingKind::HandleLifetime,
            fmt::format("{} was destroyed before its {}", object.owner->name(), object.name())});
}

void checkRecordedHandles(const CommandList &list) {
  if (!settings().checks.api)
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
