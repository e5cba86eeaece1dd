#include "core/object.h"

#include "core/host_stack.h"
#include "core/reporting.h"

#include <fmt/format.h>

#include <algorithm>

namespace emu {
namespace {

// A handle is the mark, the kind and a serial number, spaced like the pointers it poses as.
constexpr std::uint64_t handleMark = 0x5e;
constexpr int markShift = 56, kindShift = 48, serialShift = 4;
constexpr std::size_t destroyedRemembered = 4096;

std::size_t kindOf(std::uint64_t id) { return (id >> kindShift) & 0xff; }
std::uint64_t serialOf(std::uint64_t id) { return (id & ((1ULL << kindShift) - 1)) >> serialShift; }
std::string nameOf(std::uint64_t id) {
  return fmt::format("{} {}", describe(ObjectKind(kindOf(id))), serialOf(id));
}

} // namespace

const char *describe(ObjectKind kind) {
  static constexpr std::array<const char *, objectKindCount> names = {
      "driver",     "device",  "context",         "command queue", "command list",
      "event pool", "event",   "fence",           "module",        "build log",
      "image",      "sampler", "physical memory", "kernel"};
  return names[std::size_t(kind)];
}

std::string describeHandle(std::uint64_t id) {
  return id >> markShift == handleMark && kindOf(id) < objectKindCount ? nameOf(id)
                                                                       : fmt::format("{:#x}", id);
}

ObjectKind Object::kind() const { return ObjectKind(kindOf(id)); }

std::string Object::name() const { return nameOf(id); }

void Objects::add(std::shared_ptr<Object> object, ObjectKind kind, std::shared_ptr<Object> owner) {
  const std::uint64_t id = handleMark << markShift | std::uint64_t(kind) << kindShift |
                           ++created[std::size_t(kind)] << serialShift;
  object->id = id;
  object->created = recordHostStack();
  if (owner)
    ++owner->children;
  object->owner = std::move(owner);
  byId.emplace(id, std::move(object));
}

const std::shared_ptr<Object> &Objects::find(const void *handle, ObjectKind kind) const {
  const auto id = reinterpret_cast<std::uint64_t>(handle);
  const auto found = byId.find(id);
  if (found != byId.end() && kindOf(id) == std::size_t(kind))
    return found->second;
  require(handle != nullptr, ZE_RESULT_ERROR_INVALID_NULL_HANDLE);

  const bool issued = id >> markShift == handleMark && kindOf(id) < objectKindCount &&
                      serialOf(id) <= created[kindOf(id)];
  const std::string message =
      issued && found == byId.end()
          ? nameOf(id) + " was already destroyed"
          : fmt::format("{} is no {} handle", issued ? nameOf(id) : fmt::format("{:#x}", id),
                        describe(kind));
  Finding finding{FindingKind::HandleLifetime, message};
  if (const auto gone = std::ranges::find(latelyDestroyed, id, &Destroyed::id);
      gone != latelyDestroyed.end())
    finding.stacks = {{"destroyed", gone->destroyed}, {"created", gone->created}};
  refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT, finding);
}

void Objects::destroy(Object &object) {
  object.destroyed = true;
  if (latelyDestroyed.size() == destroyedRemembered)
    latelyDestroyed.pop_front();
  latelyDestroyed.push_back({object.id, object.created, recordHostStack()});
  if (object.owner)
    --object.owner->children;
  byId.erase(std::uint64_t(object.id));
}

std::vector<std::shared_ptr<Object>> Objects::live() const {
  std::vector<std::shared_ptr<Object>> objects;
  for (const auto &entry : byId)
    objects.push_back(entry.second);
  std::ranges::sort(objects, {}, &Object::id);
  return objects;
}

} // namespace emu
