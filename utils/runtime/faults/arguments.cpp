// Faults in passing kernel arguments.
#include "core/engine.h"
#include "core/memory_map.h"
#include "faults/layer.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace emu {
namespace {

using Value = std::span<std::byte>;

bool isPointerToUsm(std::span<const std::byte> value) {
  std::uint64_t address = 0;
  if (value.size() == sizeof address)
    std::memcpy(&address, value.data(), sizeof address);
  return findMemoryObject(address).has_value();
}

/// Passes each argument that is no USM pointer through `Damage`.
template <void (*Damage)(Value)> void damageValues(Dispatch &table) {
  wrap(table.Kernel.pfnSetArgumentValue,
       [](auto set, auto kernel, uint32_t index, size_t size, const void *value) {
         if (!value)
           return set(kernel, index, size, value);
         const auto *bytes = static_cast<const std::byte *>(value);
         Bytes copy(bytes, bytes + size);
         if (!isPointerToUsm(copy))
           Damage(copy);
         return set(kernel, index, size, copy.data());
       });
}

void clearFrom(Value value, std::size_t offset) {
  std::ranges::fill(value.subspan(std::min(offset, value.size())), std::byte(0));
}

/// The driver cannot see types, and no scalar has another size.
bool isAggregate(Value value) { return value.size() > 8 || !std::has_single_bit(value.size()); }

void keepFirstDword(Value value) { clearFrom(value, 4); }

void loseLastByte(Value value) {
  if (isAggregate(value))
    value.back() = std::byte(0);
}

void clearPadding(Value value) {
  if (value.size() >= 8)
    clearFrom(value.first(4), 1);
}

void dropTail(Value value) {
  if (value.size() > 4)
    clearFrom(value, value.size() / 4 * 4);
}

void truncateLarge(Value value) { clearFrom(value, 1024); }

void loseHighHalf(Value value) {
  if (value.size() == 8)
    clearFrom(value, 4);
}

void passAddressOfPointer(Dispatch &table) {
  wrap(table.Kernel.pfnSetArgumentValue, [](auto set, auto kernel, uint32_t index, size_t size,
                                            const void *value) {
    const bool isPointer = value && isPointerToUsm({static_cast<const std::byte *>(value), size});
    return set(kernel, index, size, isPointer ? &value : value);
  });
}

void keepFirstValue(Dispatch &table) {
  wrap(table.Kernel.pfnSetArgumentValue,
       [](auto set, auto kernel, uint32_t index, size_t size, const void *value) {
         return isFirstTime(kernel, index) ? set(kernel, index, size, value) : ZE_RESULT_SUCCESS;
       });
}

} // namespace

std::span<const Fault> argumentFaults() {
  static constexpr Fault faults[] = {
      {"union-truncated", damageValues<keepFirstDword>},
      {"argument-last-byte-lost", damageValues<loseLastByte>},
      {"argument-padding-cleared", damageValues<clearPadding>},
      {"argument-tail-dropped", damageValues<dropTail>},
      {"argument-large-truncated", damageValues<truncateLarge>},
      {"argument-high-half-lost", damageValues<loseHighHalf>},
      {"argument-stale", keepFirstValue},
      {"argument-pointer-indirect", passAddressOfPointer},
  };
  return faults;
}

} // namespace emu
