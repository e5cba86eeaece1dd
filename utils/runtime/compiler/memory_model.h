// Scopes, orders and fences, numbered as in SPIR-V. A kernel may compute any of them as it runs.
#pragma once

#include <cstdint>

namespace emu {

/// From the widest to the narrowest.
enum class Scope : std::uint8_t { System, Device, WorkGroup, SubGroup, WorkItem };

/// The bits of SPIR-V's Memory Semantics: an order, and the kinds of memory that it is for.
namespace semantics {
inline constexpr std::uint32_t relaxed = 0;
inline constexpr std::uint32_t acquire = 0x2;
inline constexpr std::uint32_t release = 0x4;
inline constexpr std::uint32_t acquireRelease = 0x8;
inline constexpr std::uint32_t sequential = 0x10;
inline constexpr std::uint32_t localMemory = 0x100;
inline constexpr std::uint32_t globalMemory = 0x200;

inline constexpr std::uint32_t acquiring = acquire | acquireRelease | sequential;
inline constexpr std::uint32_t releasing = release | acquireRelease | sequential;
inline constexpr std::uint32_t allMemory = localMemory | globalMemory;
inline constexpr std::uint32_t full = acquireRelease | allMemory;
} // namespace semantics

/// What in the program a Sync stands for.
enum class SyncOrigin : std::uint8_t {
  Fence,
  Barrier,       ///< Just before a work-group barrier, or just after one of a sub-group.
  GroupFunction, ///< Placed in the same way. SYCL has each one order memory as a barrier does.
  Arrival,       ///< The first half of a split or named barrier, or of a sub-group's meeting.
  Wait,          ///< Just after the second half of a split or named barrier.
  Scatter,       ///< Before an ESIMD store whose lanes are not ordered among themselves.
};

} // namespace emu
