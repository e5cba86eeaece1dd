#include "checks/leaks.h"

#include "core/device.h"
#include "core/finding_context.h"
#include "core/reporting.h"
#include "settings/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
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

void addStack(std::vector<FindingStack> &stacks, const FindingStack &another) {
  constexpr std::ptrdiff_t mostOfOneEvent = 4;
  if (std::ranges::count(stacks, std::string_view(another.event), &FindingStack::event) <
          mostOfOneEvent &&
      std::ranges::count(stacks, another.stack, &FindingStack::stack) == 0)
    stacks.push_back(another);
}

} // namespace

void reportLeaks(const Objects &objects) {
  std::vector<FindingStack> stacks;
  std::map<ObjectKind, std::size_t> handles;
  for (const auto &object : objects.live())
    if (isLeaked(*object) && handles[object->kind()]++ == 0)
      addStack(stacks, {"created", object->created});
  std::map<MemoryKind, std::pair<std::size_t, std::uint64_t>> memory;
  for (std::uint64_t lastId = 0; const MemoryObject &block : liveMemoryObjects()) {
    if (block.kind == MemoryKind::Global || block.kind == MemoryKind::Physical ||
        isOfImage(block.kind))
      continue;
    auto &[count, bytes] = memory[block.kind];
    // The pieces of a reservation share its id.
    count += std::exchange(lastId, block.id) != block.id;
    bytes += block.size;
    addStack(stacks, {"allocated", allocationOf(block)});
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
              .severity = settings().leaksAreErrors ? Severity::Error : Severity::Warning,
              .stacks = stacks});
}

} // namespace emu
