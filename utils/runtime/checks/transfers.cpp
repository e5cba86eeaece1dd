#include "checks/transfers.h"

#include "checks/host_access.h"
#include "core/module.h"
#include "core/reporting.h"
#include "core/runtime.h"
#include "settings/settings.h"

#include <fmt/format.h>

namespace emu {
namespace {

std::uint64_t addressOf(const void *pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

Finding accuse(const Access &access, FindingKind kind, const char *what,
               std::optional<FindingMemory> memory) {
  return {.kind = kind,
          .message = fmt::format("{} ({} bytes) {}", access.what, access.size, what),
          .address = addressOf(access.begin),
          .memory = std::move(memory)};
}

bool within(const Access &access, std::uint64_t begin, std::uint64_t size) {
  const std::uint64_t offset = addressOf(access.begin) - begin;
  return offset <= size && access.size <= size - offset;
}

std::optional<Finding> judge(const Access &access, const Allocation &allocation) {
  if (allocation.freed)
    return accuse(access, FindingKind::UseAfterFree, "is in freed memory", describe(allocation));
  if (!within(access, allocation.begin, allocation.size))
    return accuse(access, FindingKind::OutOfBounds, "leaves its allocation", describe(allocation));
  return std::nullopt;
}

bool withinDeviceGlobal(const Access &access) {
  for (const auto &object : runtime().objects.live())
    if (object->kind() == ObjectKind::Module)
      for (const GlobalVariable &global : static_cast<Module &>(*object).program->globals())
        if (within(access, addressOf(global.address), global.size))
          return true;
  return false;
}

} // namespace

void checkAccess(const Access &access) {
  if (access.size == 0)
    return;
  required(static_cast<const char *>(access.begin));
  if (!settings().checks.memory)
    return;
  std::optional<Finding> finding;
  if (const auto allocation = findAllocation(addressOf(access.begin)))
    finding = judge(access, *allocation);
  else if (isDeviceOnlyAddress(addressOf(access.begin)) && !withinDeviceGlobal(access))
    finding = accuse(access, FindingKind::OutOfBounds, "is in no device allocation", std::nullopt);
  if (finding)
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT, *finding);
}

bool recheckAccess(const Access &access) {
  if (access.size == 0 || !settings().checks.memory)
    return true;
  const auto allocation = findAllocation(addressOf(access.begin));
  const auto finding = allocation ? judge(access, *allocation) : std::nullopt;
  if (finding)
    report(*finding);
  return !finding;
}

void checkFree(ze_context_handle_t context, const void *pointer) {
  const auto block = findMemoryObject(addressOf(pointer));
  const auto refuseFree = [&](FindingKind kind, const char *message) {
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {.kind = kind,
            .message = message,
            .address = addressOf(pointer),
            .memory = block ? std::optional(describe(*block)) : std::nullopt});
  };
  if (!block)
    refuseFree(FindingKind::AddressSpace, "the pointer is not USM");
  if (block->freed)
    refuseFree(FindingKind::UseAfterFree, "the allocation was already freed");
  if (block->begin != addressOf(pointer))
    refuseFree(FindingKind::OutOfBounds, "the pointer is not the start of its allocation");
  if (block->context != addressOf(context))
    refuseFree(FindingKind::HandleLifetime, "the allocation belongs to another context");
}

} // namespace emu
