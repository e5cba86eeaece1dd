#include "trace/api_description.h"

#include <level_zero/ze_api.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <sstream>

namespace emu::trace {
namespace {

struct Numbers {
  std::uint32_t value, bytes, typeBytes;
  Scalar scalar;
};

template <typename T> constexpr Numbers numbersOf(std::size_t value, std::size_t bytes) {
  constexpr Scalar scalar = std::is_same_v<T, char>                      ? Scalar::Letter
                            : std::is_floating_point_v<T>                ? Scalar::Real
                            : std::is_signed_v<T>                        ? Scalar::Signed
                            : std::is_integral_v<T> || std::is_enum_v<T> ? Scalar::Unsigned
                            : std::is_pointer_v<T>                       ? Scalar::Handle
                                                                         : Scalar::None;
  return {std::uint32_t(value), std::uint32_t(bytes),
          sizeof(std::conditional_t<std::is_void_v<T>, char, T>), scalar};
}

// Neither table holds a pointer, so a run without a trace does not even load them.
#define ROW(words, value, bytes, type) words "\n"
constexpr char rowWords[] =
#include "level_zero_rows.inc"
    ;
#undef ROW
#define ROW(words, value, bytes, type) numbersOf<type>(value, bytes),
constexpr Numbers rowNumbers[] = {
#include "level_zero_rows.inc"
};
#undef ROW

std::map<std::string, Declaration> readRows() {
  std::map<std::string, Declaration> all;
  Declaration *current = nullptr;
  std::istringstream rows(rowWords);
  for (const Numbers &numbers : rowNumbers) {
    std::string row, kind, name, type, direction, length;
    std::getline(rows, row);
    std::istringstream(row) >> kind >> name >> type >> direction >> length;
    if (kind == "type") {
      current = &(all[name] = {numbers.bytes});
    } else if (current && kind == "enumerator") {
      current->enumerators.push_back({name, numbers.value, type});
    } else if (current) {
      const auto stars = static_cast<unsigned>(std::erase(type, '*'));
      current->members.push_back({name, type, stars, direction.ends_with("out"), length,
                                  numbers.value, numbers.bytes, numbers.scalar, numbers.typeBytes});
    }
  }
  return all;
}

} // namespace

const Declaration *findDeclaration(const std::string &name) {
  // Never destroyed: the SYCL runtime still calls the driver while the process exits.
  static const auto &all = *new auto(readRows());
  const auto found = all.find(name);
  return found == all.end() ? nullptr : &found->second;
}

} // namespace emu::trace
