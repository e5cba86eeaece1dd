// The file of --suppress: findings to pass over, one rule a line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace emu {

/// Shell patterns. An empty one matches everything.
struct Suppression {
  /// `kernelName` is demangled, and `sourceLine` is "file:line". Either may be empty.
  bool matches(std::string_view kindName, const std::string &kernelName,
               const std::string &sourceLine) const;

  std::string kind, kernel, source;
};

/// Each throws std::invalid_argument.
std::vector<Suppression> parseSuppressions(std::string_view text, const std::string &fileName);
std::vector<Suppression> readSuppressions(const std::string &path);

} // namespace emu
