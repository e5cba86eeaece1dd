// What ze_api.h says of Level Zero's functions and types.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace emu::trace {

enum class Scalar : std::uint8_t { None, Signed, Unsigned, Real, Letter, Handle };

/// A parameter, or a member of a structure.
struct Member {
  std::string name;
  std::string type; ///< Without its stars.
  unsigned stars = 0;
  bool isOutput = false;
  std::string length = {}; ///< The member that holds, or points to, the length of this array.
  std::uint32_t offset = 0, bytes = 0;
  Scalar scalar = Scalar::None; ///< Of `type`, as is the next.
  std::uint32_t typeBytes = 0;
};

struct Enumerator {
  std::string name;
  std::uint32_t value = 0;
  std::string structure = {}; ///< The one that has it as its stype.
};

/// A function, a structure or an enumeration.
struct Declaration {
  std::uint32_t bytes = 0;
  std::vector<Member> members = {};
  std::vector<Enumerator> enumerators = {};
};

/// Null if the header has none of that name.
const Declaration *findDeclaration(const std::string &name);

} // namespace emu::trace
