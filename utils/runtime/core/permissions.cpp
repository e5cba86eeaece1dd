#include "core/permissions.h"

namespace emu {

const char *whyForbidden(const MemoryObject &object, AccessKind kind, std::uint64_t context,
                         const Device &device) {
  if (object.context != context)
    return "that belongs to another context";
  if (storageOf(object.kind) == MemoryKind::Device && !device.canAccess(*object.device))
    return "that is on another card, to which this one has no peer access";
  if (object.readOnly && writes(kind))
    return "that was allocated read-only";
  if (object.kind == MemoryKind::Host && isAtomic(kind) && !device.shape.gpu->atomicsOnHostUsm)
    return "by a card that has no atomics on host memory";
  return nullptr;
}

} // namespace emu
