#include "checks/leaks.h"

#include "core/device.h"
#include "core/reporting.h"
#include "settings/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace emu {
namespace {

bool endedWithContext(const Object &object) {
  return object.owner ? endedWithContext(*object.owner) : object.destroyed;
}

bool isLeaked(const Object &object) {
  const auto *context = dynamic_cast<const Context *>(&object);
  if (object.kind() == ObjectKind::Driver || object.kind() == ObjectKind::Device ||
      (context && context->isDefault))
    return false;
  // The specification lets a context take its objects with it.
  return settings().leaksAreErrors || !endedWithContext(object);
}

} // namespace

void reportLeaks(const Objects &objects) {
  std::map<ObjectKind, std::size_t> handles;
  for (const auto &object : objects.live())
    if (isLeaked(*object))
      ++handles[object->kind()];
  std::map<MemoryKind, std::pair<std::size_t, std::uint64_t>> memory;
  for (std::uint64_t lastId = 0; const MemoryObject &block : liveMemoryObjects()) {
    if (block.kind == MemoryKind::Global || block.kind == MemoryKind::Physical ||
        isOfImage(block.kind))
      continue;
    auto &[count, bytes] = memory[block.kind];
    // The pieces of a reservation share its id.
    count += std::exchange(lastId, block.id) != block.id;
    bytes += block.size;
  }

  const auto counted = [](std::size_t count, const char *noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  std::vector<std::string> leaks;
  for (const auto &[kind, count] : handles)
    leaks.push_back(counted(count, describe(kind)));
  for (const auto &[kind, total] : memory)
    leaks.push_back(fmt::format("{} of {} ({})", counted(total.first, "allocation"), describe(kind),
                                counted(total.second, "byte")));
  if (leaks.empty())
    return;
  reportOnce({.kind = FindingKind::HandleLifetime,
              .message = fmt::format("leaked at exit: {}", fmt::join(leaks, ", ")),
              .severity = settings().leaksAreErrors ? Severity::Error : Severity::Warning});
}

} // namespace emu
