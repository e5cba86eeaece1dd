#include "core/permissions.h"

namespace emu {

const char *whyForbidden(const MemoryObject &object, AccessKind kind, std::uint64_t context,
                         const Device &device) {
  if (object.context != context)
    return "that belongs to another context";
  if (object.isUnmapped())
    return "that is not mapped";
  if (!object.accessible)
    return "whose access mode is none";
  if (object.kind != MemoryKind::Shared && object.device && !device.canAccess(*object.device))
    return "that is on another card, to which this one has no peer access";
  if (object.readOnly && writes(kind))
    return object.kind == MemoryKind::Virtual ? "that is mapped read-only"
                                              : "that was allocated read-only";
  if (object.kind == MemoryKind::Host && isAtomic(kind) && !device.shape.gpu->atomicsOnHostUsm)
    return "by a card that has no atomics on host memory";
  return nullptr;
}

} // namespace emu
