#include "settings/suppressions.h"

#include "settings/finding_kind.h"
#include "settings/text.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fnmatch.h>
#include <memory>
#include <stdexcept>

namespace emu {
namespace {

constexpr std::size_t maxFileBytes = 1 << 20;

bool fits(const std::string &pattern, const std::string &text) {
  // Equality first, since a kernel's name may hold brackets.
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

/// Whether the pattern fits the text, or all that follows a separator in it.
bool fitsEnd(const std::string &pattern, const std::string &text, std::string_view separator) {
  if (text.empty())
    return false;
  for (std::size_t start = 0; !fits(pattern, text.substr(start)); start += separator.size())
    if ((start = text.find(separator, start)) == text.npos)
      return false;
  return true;
}

std::string &fieldNamed(std::string_view key, Suppression &rule) {
  if (key != "kind" && key != "kernel" && key != "source")
    throw std::invalid_argument("'" + std::string(key) + "' is not kind, kernel or source");
  std::string &field = key == "kind" ? rule.kind : key == "kernel" ? rule.kernel : rule.source;
  if (!field.empty())
    throw std::invalid_argument(std::string(key) + " is given twice");
  return field;
}

/// A value may hold blanks, so it runs up to the last word before the next equals sign.
Suppression parseRule(std::string_view line) {
  const std::vector<std::string_view> pieces = split(line, '=');
  if (pieces.size() < 2)
    throw std::invalid_argument("a rule is such as: kind=data-race kernel=Sum* source=old/*.cpp");
  Suppression rule;
  std::string_view key = pieces.front();
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const std::size_t end = i + 1 < pieces.size() ? pieces[i].find_last_of(" \t") : line.size();
    std::string &field = fieldNamed(key, rule);
    field = end == line.npos ? "" : trimmed(pieces[i].substr(0, end));
    if (field.empty())
      throw std::invalid_argument(std::string(key) + " needs a value");
    key = pieces[i].substr(std::min(end + 1, pieces[i].size()));
  }
  const auto isMeant = [&](std::string_view name) { return fits(rule.kind, std::string(name)); };
  if (!rule.kind.empty() && std::ranges::none_of(findingKindNames, isMeant))
    throw std::invalid_argument("'" + rule.kind + "' is not one of:" + listed(findingKindNames));
  return rule;
}

} // namespace

bool Suppression::matches(std::string_view kindName, const std::string &kernelName,
                          const std::string &sourceLine) const {
  const std::string file = sourceLine.substr(0, sourceLine.rfind(':'));
  return (kind.empty() || fits(kind, std::string(kindName))) &&
         (kernel.empty() || fitsEnd(kernel, kernelName, "::")) &&
         (source.empty() || fitsEnd(source, file, "/") || fitsEnd(source, sourceLine, "/"));
}

std::vector<Suppression> parseSuppressions(std::string_view text, const std::string &fileName) {
  if (constexpr std::string_view byteOrderMark = "\xef\xbb\xbf"; text.starts_with(byteOrderMark))
    text.remove_prefix(byteOrderMark.size());
  if (text.find('\0') != text.npos)
    throw std::invalid_argument("--suppress: " + fileName + " is not UTF-8 text");
  std::vector<Suppression> rules;
  for (std::size_t number = 1; std::string_view line : split(text, '\n')) {
    // The name of a lambda holds a '#', but never after a blank.
    line = line.starts_with('#') ? "" : line.substr(0, std::min(line.find(" #"), line.find("\t#")));
    try {
      if (!line.empty())
        rules.push_back(parseRule(line));
    } catch (const std::invalid_argument &error) {
      throw std::invalid_argument("--suppress: " + fileName + ":" + std::to_string(number) + ": " +
                                  error.what());
    }
    ++number;
  }
  return rules;
}

std::vector<Suppression> readSuppressions(const std::string &path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(std::fopen(path.c_str(), "re"),
                                                              std::fclose);
  std::string text(maxFileBytes + 1, '\0');
  if (file)
    text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (!file || std::ferror(file.get()))
    throw std::invalid_argument("--suppress: cannot read '" + path + "': " + std::strerror(errno));
  if (text.size() > maxFileBytes)
    throw std::invalid_argument("--suppress: " + path + " is larger than 1 MiB");
  return parseSuppressions(text, path);
}

} // namespace emu
