// A finding is the runtime's statement that the program did something wrong.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace emu {

enum class FindingKind : std::uint8_t {
  OutOfBounds,
  UseAfterFree,
  Misaligned,
  AddressSpace,
  BarrierDivergence,
  Deadlock,
  Descriptor,
  HandleLifetime,
  KernelArgument,
  Unsupported,
};

/// The memory that a finding is about.
struct FindingMemory {
  std::string kind; ///< Such as "device USM" or "local memory".
  std::uint64_t begin = 0;
  std::uint64_t size = 0;
};

struct Finding {
  FindingKind kind;
  std::string message;
  std::string kernel = {};                                   ///< Mangled; empty outside kernels.
  std::optional<std::array<std::uint64_t, 3>> workItem = {}; ///< Global id, x first.
  std::optional<std::array<std::uint64_t, 3>> workGroup = {};
  std::optional<std::uint32_t> lane = {};
  std::optional<std::uint64_t> address = {};
  std::optional<FindingMemory> memory = {};
  std::string sourceLine = {}; ///< "file:line", known under -g.
};

/// Prints the finding as text and as JSON, and makes the exit status non-zero. Thread-safe.
void report(const Finding &finding);

} // namespace emu
