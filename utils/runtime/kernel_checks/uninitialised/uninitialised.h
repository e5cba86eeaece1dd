// Follows uninitialised bytes through kernels, copies and fills, and reports where one is used.
//
// Each byte of device USM, local memory and private arrays has a tag in a shadow, and so has each
// byte of a value. The tag is zero once the byte is initialised, and else names its origin.
#pragma once

#include "core/fresh_byte.h"

#include <bit>
#include <cstdint>

namespace emu::uninitialised {

/// The tags of one kind of origin. Where there are more origins than tags, some share one.
struct TagRange {
  constexpr std::uint8_t tagOf(std::uint64_t index) const { return first + index % count; }
  constexpr bool contains(std::uint8_t tag) const { return tag >= first && tag - first < count; }

  std::uint8_t first, count;
};

// These name something in the kernel that is running.
inline constexpr TagRange localTags = {1, 8}, maskedLaneTags = {9, 8}, privateTags = {17, 31};
/// Set in every tag in device USM, where a kernel's own tag outlives it and says only its kind.
inline constexpr std::uint8_t inDeviceMemory = 0x80;
inline constexpr TagRange deviceTags = {inDeviceMemory + 48, 80};

enum class UseKind : std::uint8_t { Branch, Comparison, Address, Divisor, Length };

/// What the pass tells the runtime of a kernel.
struct alignas(std::uint64_t) Fact {
  enum Kind : std::uint16_t {
    Origin,            ///< The site `subject` makes values with this tag.
    WritesArgument,    ///< It writes through the pointer at this offset of the argument block,
    SpoilsArgument,    ///< and may store uninitialised bytes there.
    SpoilsOtherMemory, ///< It may store such bytes through a pointer that is no argument.
    ReadsLocalShadow,
  };

  Kind kind;
  std::uint16_t tag = 0;
  std::uint32_t subject = 0;
};

/// What compiled code needs to find shadows. Each is a distance from memory to its shadow, and
/// zero for memory that has none.
struct ShadowOffsets {
  std::uint64_t ofLocalMemory = 0;
  const std::uint64_t *ofArguments = nullptr; ///< For each 8 bytes of the argument block.
};

} // namespace emu::uninitialised
