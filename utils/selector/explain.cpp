#include "selector/explain.h"

#include <algorithm>
#include <format>

namespace selector {

std::string printable(std::string_view text) {
  std::string shown;
  for (const unsigned char c : text)
    shown += c >= ' ' && c <= '~' ? std::string(1, char(c)) : std::format("\\x{:02x}", c);
  return shown;
}

std::string explain(std::string_view text, const SyntaxError &error) {
  const std::size_t indent = printable(text.substr(0, error.offset)).size();
  const std::size_t width = printable(text.substr(error.offset, error.length)).size();
  return std::format("error: column {}: {}\n  {}\n  {}{:~<{}}\n", error.offset + 1, error.what(),
                     printable(text), std::string(indent, ' '), '^',
                     std::max<std::size_t>(width, 1));
}

std::string explain(const Selection &selection, const Machine &machine) {
  constexpr const char *labels[] = {"hidden", "open", "picked"};
  std::size_t width = 1;
  for (const Device &device : machine)
    width = std::max(width, device.address().size());

  std::string text;
  for (std::size_t i = 0; i < machine.size(); ++i)
    if (selection.picked[i] != Picked::No || machine[i].path.size() == 1)
      text += std::format("{:6}  {:{}}  {:4}  {}\n", labels[int(selection.picked[i])],
                          machine[i].address(), width, machine[i].type, machine[i].name);
  if (std::ranges::count(selection.picked, Picked::Open))
    text += "note: the documents do not say whether the devices marked open are visible\n";
  else if (!std::ranges::count(selection.picked, Picked::Yes))
    text += "warning: the selector is valid, but picks no device on this machine\n";
  for (const std::string &ground : selection.groundsToRefuse)
    text += "note: a runtime may refuse this selector: " + ground + "\n";
  return text;
}

} // namespace selector
