// The process's USM allocations, by address.
#pragma once

#include <cstdint>
#include <optional>

namespace emu {

enum class MemoryKind : std::uint8_t { Device, Host, Shared };

struct Allocation {
  std::uint64_t begin = 0; ///< The address that the program holds.
  std::uint64_t size = 0;  ///< Exactly what the program asked for.
  MemoryKind kind = MemoryKind::Device;
  bool freed = false; ///< Freed memory is held back from reuse for a while.
};

/// Under checks, this many unused bytes lie on each side of an allocation, so that a pointer just
/// outside it still names it.
inline constexpr std::uint64_t allocationMargin = 256;

/// The live or recently freed allocation that holds `address`, margins included. Thread-safe.
std::optional<Allocation> findAllocation(std::uint64_t address);

/// Changes whenever an allocation is freed, which ends the life of cached look-ups.
std::uint64_t allocationEpoch();

} // namespace emu
