#include "checks/transfers.h"

#include "checks/pairings.h"
#include "checks/touched_bytes.h"
#include "core/permissions.h"
#include "core/reporting.h"
#include "settings/settings.h"

#include <fmt/format.h>

#include <bit>

namespace emu {
namespace {

std::optional<FindingMemory> describeAny(const std::optional<MemoryObject> &object) {
  return object ? std::optional(describe(*object)) : std::nullopt;
}

Finding accuse(const MemoryRange &range, FindingKind kind, std::string_view what,
               const std::optional<MemoryObject> &object = {}) {
  return {.kind = kind,
          .message = fmt::format("{} ({} bytes) {}", range.what, range.span(), what),
          .address = range.begin,
          .memory = describeAny(object)};
}

std::optional<Finding> judgeBounds(const MemoryRange &range,
                                   const std::optional<MemoryObject> &object) {
  if (range.object != 0 && (!object || object->id != range.object))
    return accuse(range, FindingKind::UseAfterFree,
                  "was freed after the command was appended, and may have been given out again");
  if (!object && isDeviceOnlyAddress(range.begin))
    return accuse(range, FindingKind::OutOfBounds, "is in no device allocation");
  if (object && object->freed)
    return accuse(range, FindingKind::UseAfterFree, "is in freed memory", object);
  if (object && !object->holds(range.begin, range.span()))
    return accuse(range, FindingKind::OutOfBounds, "leaves its allocation", object);
  return std::nullopt;
}

/// Freed memory that is still held back can be used without harm, if the user says so.
bool passedOver(const Finding &finding, const std::optional<MemoryObject> &object,
                const MemoryRange &range) {
  return object && !object->isUnmapped() &&
         range.begin + range.span() <= object->paddedBegin + object->paddedSize &&
         isSuppressed(finding);
}

struct Verdict {
  std::uint64_t object = 0; ///< Its id.
  std::optional<Finding> finding;
};

Verdict judge(const MemoryRange &range, std::uint64_t listContext, const Device &device) {
  const auto whyNot = [&](const MemoryObject &object) {
    return whyForbidden(object, range.kind, range.context ? range.context : listContext, device);
  };
  std::optional<MemoryObject> object = findMemoryObject(range.begin);
  if (object)
    object = joinPieces(*object, range.begin + range.span(),
                        [&](const MemoryObject &piece) { return !whyNot(piece); });
  const auto stands = [&](const std::optional<Finding> &finding) {
    return finding && !passedOver(*finding, object, range);
  };
  const char *why = object ? whyNot(*object) : nullptr;
  std::optional<Finding> finding = judgeBounds(range, object);
  // Pieces are joined only as far as the first that is forbidden.
  if (why && (!stands(finding) || (object->kind == MemoryKind::Virtual && !object->freed)))
    finding = accuse(range, FindingKind::AddressSpace,
                     fmt::format("is in {} {}", describe(object->kind), why), object);
  return {object ? object->id : 0, stands(finding) ? finding : std::nullopt};
}

class Transfers final : public CommandObserver {
  bool starting(const Task &task) override {
    for (const MemoryRange &range : task.command->ranges) {
      if (range.object == 0)
        continue;
      if (const auto finding = judge(range, task.stream->context, *task.stream->device).finding) {
        report(*finding);
        return false;
      }
    }
    return true;
  }
};

} // namespace

std::uint64_t checkRange(const MemoryRange &range, std::uint64_t context, const Device &device) {
  if (range.span() == 0)
    return 0;
  require(range.begin != 0, ZE_RESULT_ERROR_INVALID_NULL_POINTER);
  if (!settings().checks.memory)
    return 0;
  const Verdict verdict = judge(range, context, device);
  if (verdict.finding)
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT, *verdict.finding);
  return verdict.object;
}

std::unique_ptr<CommandObserver> watchTransfers() { return std::make_unique<Transfers>(); }

void checkRegionsMatch(const MemoryRange &to, const MemoryRange &from) {
  requireValid(to.width == from.width && to.height == from.height && to.depth == from.depth,
               "the two regions differ in size");
  if (to.begin >= from.begin + from.span() || from.begin >= to.begin + to.span())
    return;
  TouchedBytes written({to}, nullptr), read({from}, nullptr);
  written.forEachClash(
      read, [](AccessKind, AccessKind) { return true; },
      [&](const auto &) {
        forbid(ZE_RESULT_ERROR_OVERLAPPING_REGIONS,
               accuse(to, FindingKind::InvalidCall, "overlaps its source"));
        return false;
      });
}

void checkFill(const MemoryRange &to, std::uint64_t patternSize) {
  const auto about = [&](std::string_view what) {
    return accuse(to, FindingKind::InvalidCall,
                  fmt::format("has a pattern of {} bytes, {}", patternSize, what));
  };
  if (patternSize == 0)
    refuse(ZE_RESULT_ERROR_INVALID_SIZE, about("which is no power of two"));
  if (!std::has_single_bit(patternSize))
    forbid(ZE_RESULT_ERROR_INVALID_SIZE, about("which is no power of two"));
  else if (patternSize > maxFillPatternSize)
    forbid(ZE_RESULT_ERROR_INVALID_SIZE, about("which is more than maxMemoryFillPatternSize"));
  else if (to.width % patternSize != 0)
    forbid(ZE_RESULT_ERROR_INVALID_SIZE, about("and is no whole number of them"));
  else if (to.begin % patternSize != 0 && settings().checks.api) {
    // The adapters do this for a correct fill of a type that is less aligned than it is large.
    Finding finding = about("and is not aligned to that size");
    finding.severity = Severity::Warning;
    reportOnce(finding);
  }
}

MemoryObject checkFree(const Context &context, const void *pointer) {
  const auto address = reinterpret_cast<std::uint64_t>(pointer);
  const auto object = findMemoryObject(address);
  const auto refuseFree = [&](FindingKind kind, const char *message) {
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {.kind = kind, .message = message, .address = address, .memory = describeAny(object)});
  };
  if (!object || object->kind > MemoryKind::Shared)
    refuseFree(FindingKind::AddressSpace, "the pointer is not USM");
  if (object->freed)
    refuseFree(FindingKind::UseAfterFree, "the allocation was already freed");
  if (object->begin != address)
    refuseFree(FindingKind::OutOfBounds, "the pointer is not the start of its allocation");
  if (object->context != context.id)
    refuseFree(FindingKind::HandleLifetime, "the allocation belongs to another context");
  return *object;
}

} // namespace emu
