// OpenCL C's printf: the C library's, plus vectors such as %v4hlf.
#include "engines/cpu/address.h"
#include "engines/cpu/hooks.h"

#include <cstdio>
#include <cstring>

namespace emu {
namespace {

class ArgumentReader {
public:
  explicit ArgumentReader(std::span<const std::byte> bytes) : bytes(bytes) {}

  /// Zero once the arguments have run out.
  template <typename T> T next() {
    T value{};
    at = alignUp(at, sizeof value);
    if (at + sizeof value <= bytes.size())
      std::memcpy(&value, &bytes[at], sizeof value);
    at += sizeof value;
    return value;
  }

private:
  std::span<const std::byte> bytes;
  std::size_t at = 0;
};

template <typename T> std::string formatted(const std::string &conversion, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

std::string convert(const std::string &flags, std::string_view length, char type,
                    ArgumentReader &arguments) {
  const auto isOneOf = [&](std::string_view types) { return types.find(type) != types.npos; };
  if (isOneOf("aAeEfFgG"))
    return formatted(flags + type, arguments.next<double>());
  if (type == 's') {
    const char *text = reachable<const char>(arguments.next<std::uint64_t>());
    return formatted(flags + type, text ? text : "(null)");
  }
  if (type == 'p')
    return formatted(flags + type, arguments.next<void *>());
  if (!isOneOf("cdiouxX"))
    return type == '%' ? "%" : flags + type;
  if (length == "hl")
    length = "";
  if (length.empty() || length[0] == 'h')
    return formatted(flags + std::string(length.substr(0, 2)) + type, arguments.next<int>());
  return formatted(flags + "ll" + type, arguments.next<long long>());
}

} // namespace

std::string formatPrintf(std::string_view format, std::span<const std::byte> bytes) {
  ArgumentReader arguments(bytes);
  const auto takeUpTo = [&](std::size_t end) {
    const std::string_view taken = format.substr(0, end);
    format.remove_prefix(taken.size());
    return taken;
  };
  const auto takeAny = [&](std::string_view set) {
    return takeUpTo(format.find_first_not_of(set));
  };

  std::string text(takeUpTo(format.find('%')));
  while (!takeUpTo(1).empty()) {
    std::string flags = "%";
    for (const char c : takeAny("-+ #.*0123456789"))
      flags += c == '*' ? std::to_string(arguments.next<int>()) : std::string(1, c);
    const int elements =
        takeAny("v").empty() ? 1 : std::atoi(std::string(takeAny("0123456789")).c_str());
    const std::string_view length = takeAny("hljztL");
    for (const char type : takeUpTo(1))
      for (int i = 0; i < std::min(elements, 16); ++i)
        text += (i > 0 ? "," : "") + convert(flags, length, type, arguments);
    text += takeUpTo(format.find('%'));
  }
  return text;
}

} // namespace emu
