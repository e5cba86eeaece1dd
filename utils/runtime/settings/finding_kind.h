// The kinds of finding, and the names that reports and suppressions give them.
#pragma once

#include <cstdint>
#include <string_view>

namespace emu {

enum class FindingKind : std::uint8_t {
  OutOfBounds,
  UseAfterFree,
  Misaligned,
  AddressSpace,
  BarrierDivergence,
  Deadlock,
  DataRace,
  Uninitialised,
  UndefinedBehaviour,
  Descriptor,
  HandleLifetime,
  KernelArgument,
  InvalidCall,
  DeviceLimit,
  Unsupported,
};

/// In the order of FindingKind.
inline constexpr std::string_view findingKindNames[] = {
    "out-of-bounds",       "use-after-free", "misaligned",      "address-space",
    "barrier-divergence",  "deadlock",       "data-race",       "uninitialised",
    "undefined-behaviour", "descriptor",     "handle-lifetime", "kernel-argument",
    "invalid-call",        "device-limit",   "unsupported"};
static_assert(std::size(findingKindNames) == std::size_t(FindingKind::Unsupported) + 1);

constexpr std::string_view nameOf(FindingKind kind) { return findingKindNames[std::size_t(kind)]; }

} // namespace emu
