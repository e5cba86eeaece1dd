// OpenCL C's printf: the C library's, plus vectors such as %v4hlf.
#include "engines/common/printf.h"

#include <cstdio>

namespace emu {
namespace {

/// Each argument is taken at its own width, whatever the format says.
class ArgumentReader {
public:
  explicit ArgumentReader(std::span<const PrintedValue> values) : values(values) {}

  std::uint64_t nextUnsigned() { return next().bits; }

  std::int64_t nextSigned() {
    const PrintedValue value = next();
    return value.size == sizeof(int) ? static_cast<int>(value.bits) : std::int64_t(value.bits);
  }

private:
  /// Zero once the arguments have run out.
  PrintedValue next() { return at < values.size() ? values[at++] : PrintedValue{}; }

  std::span<const PrintedValue> values;
  std::size_t at = 0;
};

template <typename T> std::string formatted(const std::string &conversion, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

std::string convert(const std::string &flags, std::string_view length, char type,
                    ArgumentReader &arguments, const TextReader &textAt) {
  const auto isOneOf = [&](std::string_view types) { return types.find(type) != types.npos; };
  if (isOneOf("aAeEfFgG"))
    return formatted(flags + type, std::bit_cast<double>(arguments.nextUnsigned()));
  if (type == 's') {
    const char *text = textAt(arguments.nextUnsigned());
    return formatted(flags + type, text ? text : "(null)");
  }
  if (type == 'p')
    return formatted(flags + type, reinterpret_cast<void *>(arguments.nextUnsigned()));
  if (!isOneOf("cdiouxX"))
    return type == '%' ? "%" : flags + type;
  if (length == "hl")
    length = "";
  if (length.empty() || length[0] == 'h')
    return formatted(flags + std::string(length.substr(0, 2)) + type,
                     static_cast<int>(arguments.nextSigned()));
  return formatted(flags + "ll" + type,
                   isOneOf("di") ? arguments.nextSigned() : arguments.nextUnsigned());
}

} // namespace

std::string formatPrintf(std::string_view format, std::span<const PrintedValue> values,
                         const TextReader &textAt) {
  ArgumentReader arguments(values);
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
      flags +=
          c == '*' ? std::to_string(static_cast<int>(arguments.nextSigned())) : std::string(1, c);
    const int elements =
        takeAny("v").empty() ? 1 : std::atoi(std::string(takeAny("0123456789")).c_str());
    const std::string_view length = takeAny("hljztL");
    for (const char type : takeUpTo(1))
      for (int i = 0; i < std::min(elements, 16); ++i)
        text += (i > 0 ? "," : "") + convert(flags, length, type, arguments, textAt);
    text += takeUpTo(format.find('%'));
  }
  return text;
}

void printFromKernel(std::uint64_t format, std::span<const PrintedValue> values,
                     const TextReader &textAt) {
  const std::string text = formatPrintf(textAt(format), values, textAt);
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

} // namespace emu
