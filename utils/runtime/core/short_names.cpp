#include "core/short_names.h"

#include "core/demangle.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace emu {
namespace {

/// Template arguments that are longer than this become "...".
constexpr std::size_t maxKernelArguments = 60, maxFunctionArguments = 20;
/// Deeper template arguments would never fit.
constexpr int maxNesting = 8;

/// Of such as "operator<<" or "operator new" at the start of the text; otherwise zero.
std::size_t operatorLength(std::string_view text) {
  constexpr std::string_view keyword = "operator";
  if (!text.starts_with(keyword))
    return 0;
  const std::string_view rest = text.substr(keyword.size());
  if (rest.starts_with("()") || rest.starts_with("[]"))
    return keyword.size() + 2;
  const std::size_t signs = std::min(rest.find_first_not_of("<>=!+-*/%&|^~,"), rest.size());
  return keyword.size() + signs + rest.substr(signs).starts_with(' ');
}

/// The first of these letters that is in no bracket, or else the end.
std::size_t findOutsideBrackets(std::string_view text, std::string_view letters) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (const std::size_t length = operatorLength(text.substr(i)))
      i += length - 1;
    else if (depth == 0 && letters.find(text[i]) != letters.npos)
      return i;
    else
      depth += int(std::ranges::count("<({[", text[i]) - std::ranges::count(">)}]", text[i]));
  }
  return text.size();
}

/// At "::" or ", ".
std::vector<std::string_view> splitOutsideBrackets(std::string_view text, std::string_view at) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, findOutsideBrackets(text, at.substr(0, 1))));
    text.remove_prefix(std::min(text.size(), parts.back().size() + at.size()));
  }
  return parts;
}

std::vector<std::string_view> templateArgumentsOf(std::string_view part) {
  part.remove_prefix(std::min(part.size(), findOutsideBrackets(part, "<") + 1));
  part = part.substr(0, findOutsideBrackets(part, ">"));
  return splitOutsideBrackets(part.substr(0, part.find_last_not_of(' ') + 1), ", ");
}

std::string shorten(std::string_view name, std::size_t maxArguments, int nesting = 0);

/// One part of a qualified name; empty if it says nothing.
std::string shortenPart(std::string_view part, std::size_t maxArguments, int nesting) {
  if (part.starts_with("{lambda("))
    return "lambda" + std::string(part.substr(part.rfind('#'), part.rfind('}') - part.rfind('#')));
  if (part.starts_with("$_"))
    return "lambda" + std::string(part.substr(0, part.find_first_of(" &*")));
  if (part == "_V1" || part == "__cxx11")
    return "";
  // A cast of a template argument, or the anonymous namespace.
  if (part.starts_with('('))
    return std::string(part.substr(part.rfind(')') + 1));
  const std::size_t end = findOutsideBrackets(part, "<([");
  const std::string_view name = part.substr(0, end);
  if (!part.substr(end).starts_with('<'))
    return std::string(name);
  std::vector<std::string> arguments;
  for (const std::string_view argument : templateArgumentsOf(part))
    arguments.push_back(nesting < maxNesting ? shorten(argument, maxArguments, nesting + 1) : "");
  const std::string list = fmt::to_string(fmt::join(arguments, ", "));
  return fmt::format("{}<{}>", name, list.size() <= maxArguments ? list : "...");
}

std::string shorten(std::string_view name, std::size_t maxArguments, int nesting) {
  std::vector<std::string> parts;
  const auto followsLambda = [&] {
    return !parts.empty() &&
           (parts.back().starts_with("lambda#") || parts.back().starts_with("lambda$"));
  };
  for (const std::string_view whole : splitOutsideBrackets(name, "::")) {
    std::string part = shortenPart(whole, maxArguments, nesting);
    if (part.empty() || (part.starts_with("operator()") && followsLambda()))
      continue;
    // What has a name of its own needs no word of the lambdas around it.
    while (!part.starts_with("lambda") && followsLambda())
      parts.pop_back();
    parts.push_back(std::move(part));
  }
  return fmt::to_string(fmt::join(parts, "::"));
}

} // namespace

std::string shortKernelName(const std::string &symbol) {
  const std::string full = demangleKernel(symbol);
  std::string_view name = full;
  // The headers wrap a kernel whose range they round up.
  while (name.starts_with("sycl::_V1::detail::RoundedRangeKernel") ||
         name.starts_with("sycl::_V1::detail::__pf_kernel_wrapper<"))
    name = templateArgumentsOf(name).back();
  return symbol.starts_with("_ZTS") ? shorten(name, maxKernelArguments) : shortFunctionName(symbol);
}

std::string shortFunctionName(const std::string &symbol) {
  const std::string full = demangleKernel(symbol);
  std::string_view name = full;
  // A template's return type ends at the last space before the parameters.
  for (std::size_t at = 0; (at = findOutsideBrackets(name, " (")) < name.size();) {
    if (name.substr(at).starts_with("(anonymous namespace)::"))
      name.remove_prefix(name.find("::", at) + 2);
    else if (name[at] == ' ')
      name.remove_prefix(at + 1);
    else
      break;
  }
  return shorten(name, maxFunctionArguments);
}

} // namespace emu
