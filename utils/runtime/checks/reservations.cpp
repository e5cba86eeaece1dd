#include "checks/reservations.h"

#include "core/reporting.h"

#include <fmt/format.h>

namespace emu {
namespace {

[[noreturn]] void refuseRange(FindingKind kind, const std::string &message, std::uint64_t address,
                              const std::optional<MemoryObject> &object) {
  refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
         {.kind = kind,
          .message = message,
          .address = address,
          .memory = object ? std::optional(describe(*object)) : std::nullopt});
}

} // namespace

void checkReserved(std::uint64_t begin, std::uint64_t size, const Context &context) {
  const std::optional<MemoryObject> first = findMemoryObject(begin);
  if (!first || first->kind != MemoryKind::Virtual)
    refuseRange(FindingKind::AddressSpace, "the range was not reserved", begin, first);
  const MemoryObject all = joinPieces(*first, begin + size, [&](const MemoryObject &piece) {
    return !piece.freed && piece.context == context.id;
  });
  if (all.freed)
    refuseRange(FindingKind::UseAfterFree, "the reservation was already freed", begin, all);
  if (all.context != context.id)
    refuseRange(FindingKind::AddressSpace, "the reservation belongs to another context", begin,
                all);
  if (!all.holds(begin, size))
    refuseRange(FindingKind::OutOfBounds,
                fmt::format("the range ({} bytes) leaves its reservation", size), begin, all);
}

void checkMapping(std::uint64_t begin, std::uint64_t size, const MemoryObject &block,
                  std::uint64_t offset) {
  if (offset > block.size || size > block.size - offset)
    refuseRange(FindingKind::OutOfBounds,
                fmt::format("{} bytes at offset {} leave the {} bytes of physical memory", size,
                            offset, block.size),
                begin, std::nullopt);
  const MemoryObject all =
      joinPieces(findMemoryObject(begin).value(), begin + size, &MemoryObject::isUnmapped);
  if (!all.isUnmapped())
    refuseRange(FindingKind::InvalidCall, "part of the range is mapped already", begin, all);
}

} // namespace emu
