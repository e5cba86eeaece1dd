#include "core/finding_context.h"

#include "core/command.h"
#include "core/host_stack.h"
#include "core/short_names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace emu {
namespace {

struct AllocationStack : HostStack {};
struct FreeStack : HostStack {};

/// The driver is asked for a buffer's memory as for any USM. Only the callers differ.
bool isForBuffer(const HostStack &allocation) {
  for (const SourceFrame &frame : symbolize(allocation)) {
    const std::string name = shortFunctionName(frame.function);
    if (!frame.isLibrary)
      break;
    for (const char *part : {"urMemBuffer", "MemBuffer", "ur_buffer::", "_buffer_handle_t::"})
      if (name.find(part) != name.npos)
        return true;
  }
  return false;
}

/// The kernel's pointers into the object that are nearest below the address.
std::string capturedNameOf(const MemoryObject &object, std::uint64_t address,
                           const work::RunKernel &run) {
  std::map<std::uint64_t, std::vector<std::string_view>> byDistance;
  for (const CapturedPointer &pointer : run.kernel->info().pointers) {
    const Bytes &argument = run.launch.arguments[pointer.parameter].value;
    std::uint64_t value = 0;
    if (pointer.offset + sizeof value <= argument.size())
      std::memcpy(&value, &argument[pointer.offset], sizeof value);
    if (object.holds(value, 0))
      byDistance[address >= value ? address - value : value].push_back(pointer.name);
  }
  return byDistance.empty() ? "" : fmt::to_string(fmt::join(byDistance.begin()->second, " or "));
}

void addMemoryContext(Finding &finding, FindingMemory &memory) {
  const std::optional<MemoryObject> object = findMemoryObject(memory.begin);
  if (!object || object->begin != memory.begin)
    return;
  const auto *run = runningCommand ? std::get_if<work::RunKernel>(&runningCommand->work) : nullptr;
  if (run && memory.variable.empty())
    memory.variable = capturedNameOf(*object, finding.address.value_or(memory.begin), *run);
  if (const FreeStack *freed = object->shadows->find<FreeStack>())
    finding.stacks.push_back({"freed", *freed});
  finding.stacks.push_back({"allocated", allocationOf(*object)});
  memory.isBuffer = isForBuffer(allocationOf(*object));
}

} // namespace

void noteAllocation(const MemoryObject &object) {
  if (HostStack stack = recordHostStack())
    object.shadows->get<AllocationStack>(std::move(stack));
}

void noteFree(const MemoryObject &object) {
  if (HostStack stack = recordHostStack())
    object.shadows->get<FreeStack>(std::move(stack));
}

HostStack allocationOf(const MemoryObject &object) {
  const AllocationStack *stack = object.shadows->find<AllocationStack>();
  // All reservations of virtual memory share their shadows.
  return stack && object.kind != MemoryKind::Virtual ? HostStack(*stack) : nullptr;
}

Finding withContext(Finding finding) {
  // Each side of a race between commands has a submission of its own.
  if (std::ranges::none_of(finding.accesses, [](const auto &side) { return !!side.submitted; })) {
    if (runningCommand)
      finding.stacks.push_back({"submitted", runningCommand->submitted});
    else if (finding.stacks.empty() && !finding.caller)
      finding.caller = recordHostStack();
  }
  if (finding.memory)
    addMemoryContext(finding, *finding.memory);
  return finding;
}

} // namespace emu
