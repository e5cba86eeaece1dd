// Takes option values apart.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

namespace emu {

/// The pieces between separators, without the blanks around them.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  constexpr std::string_view blanks = " \t\r\n";
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    std::string_view piece = text.substr(begin, end - begin);
    piece = piece.substr(0, piece.find_last_not_of(blanks) + 1);
    pieces.push_back(piece.substr(std::min(piece.find_first_not_of(blanks), piece.size())));
    begin = end + 1;
  }
  return pieces;
}

/// Empty unless the whole text is one number.
template <typename Number> std::optional<Number> parseNumber(std::string_view text) {
  Number value{};
  const char *end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

} // namespace emu
