#include "checks/lifetime.h"

#include "core/reporting.h"

#include <fmt/format.h>

namespace emu {
namespace {

bool adapterIsPresent = false;

/// Level Zero does not forbid it for a module, and libsycl releases its programs last. The first
/// adapter keeps a graph's fences for as long as the graph, which may outlive its queues.
bool mustNotOutliveOwner(const Object &object) {
  return object.kind() != ObjectKind::Module &&
         (object.kind() != ObjectKind::Fence || !adapterIsPresent);
}

} // namespace

void checkNotInUse(const Object &object) {
  if (object.pendingUses > 0)
    forbid(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
           {FindingKind::HandleLifetime,
            object.name() + " is in use by a command that has not finished"});
}

void noteExtensionRequest(std::string_view function) {
  adapterIsPresent |=
      function == "zexDriverImportExternalPointer" || function == "zeIntelGetDriverVersionString";
}

void checkNoChildren(const Object &object, const Objects &objects) {
  if (object.children == 0 || object.kind() == ObjectKind::Context || adapterIsPresent)
    return;
  for (const auto &child : objects.live())
    if (child->owner.get() == &object)
      return forbid(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
                    {FindingKind::HandleLifetime,
                     fmt::format("{} is destroyed before its {}", object.name(), child->name())});
}

void checkOwnerAlive(const Object &object) {
  if (object.owner && object.owner->destroyed && mustNotOutliveOwner(object))
    forbid(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {FindingKind::HandleLifetime,
            fmt::format("{} was destroyed before its {}", object.owner->name(), object.name())});
}

void checkRecordedHandles(const CommandList &list) {
  const auto check = [&](const Object *object) {
    if (object && object->destroyed)
      forbid(ZE_RESULT_ERROR_INVALID_ARGUMENT,
             {FindingKind::HandleLifetime,
              fmt::format("{} uses {}, which was already destroyed", list.name(), object->name())});
  };
  for (const auto &command : list.recorded) {
    check(command->kernel().get());
    check(command->signals.get());
    check(command->resets.get());
    for (const auto &event : command->waits)
      check(event.get());
  }
}

} // namespace emu
