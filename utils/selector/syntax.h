// The grammar of ONEAPI_DEVICE_SELECTOR (intel/llvm, sycl/doc/EnvironmentVariables.md).
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace selector {

/// A device, a sub-device and a sub-sub-device.
inline constexpr std::size_t maxDepth = 3;

/// One entry of a filter's list, such as `gpu` or `0.*`.
struct Pattern {
  /// "cpu", "gpu" or "fpga"; empty for any.
  std::string type;
  /// An index for each level, or none for `*`. A type has the path of `*`.
  std::vector<std::optional<std::uint64_t>> path;

  bool operator==(const Pattern &) const = default;
};

struct Filter {
  bool discards = false;
  /// In lower case, or "*".
  std::string backend;
  std::vector<Pattern> patterns;

  bool operator==(const Filter &) const = default;
};

using Selector = std::vector<Filter>;

enum class Mistake : std::uint8_t {
  Empty,
  Whitespace,
  EmptyFilter,
  AcceptAfterDiscard,
  NoBackend,
  UnknownBackend,
  NoColon,
  SecondColon,
  NoDevice,
  EmptyDevice,
  UnknownDevice,
  BadIndex,
  BadSubDevice,
  BelowType,
  IndexBelowWildcard,
  TooDeep,
};

/// Such as "unknown-backend".
std::string_view nameOf(Mistake mistake);

/// The leftmost mistake in a selector.
class SyntaxError : public std::invalid_argument {
public:
  SyntaxError(Mistake mistake, std::size_t offset, std::size_t length);

  Mistake mistake;
  /// The bytes at fault. Where something is missing, `length` is zero.
  std::size_t offset, length;
};

/// Throws SyntaxError. An index too large for 64 bits becomes the largest that fits.
Selector parse(std::string_view text);

/// The shortest spelling, in lower case.
std::string toString(const Selector &selector);

} // namespace selector
