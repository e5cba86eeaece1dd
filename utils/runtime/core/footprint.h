// The bytes that a command touched, for finding races between commands.
#pragma once

#include "core/finding.h"

#include <span>

namespace emu {

/// Bytes that were all accessed in one way.
struct TouchedRange {
  std::uint64_t begin, end; ///< Addresses as the program holds them.
  AccessKind kind;
};

/// The driver keeps it until every later command is ordered after this one. It asks only when
/// two commands are unordered, so the answers may be worked out late, and one thread at a time.
class Footprint {
public:
  virtual ~Footprint() = default;

  /// Exact to the byte, in any order; they may overlap. Local and private memory are left out.
  virtual std::span<const TouchedRange> ranges() = 0;

  /// An access of ranges()[range] that touched the address, with all that is known of it.
  virtual FindingAccess accessAt(std::size_t range, std::uint64_t address) = 0;

  /// Whether it releases or acquires at the scope of a device or wider. Two such launches that
  /// share an atomic may have ordered themselves.
  virtual bool synchronizes() const { return false; }

  /// The memory that it takes up, so that the driver can put a bound on what it keeps.
  virtual std::uint64_t bytes() const { return 0; }
};

} // namespace emu
