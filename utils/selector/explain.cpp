#include "selector/explain.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace selector {

std::string printable(std::string_view text) {
  std::ostringstream shown;
  shown << std::hex << std::setfill('0');
  for (const unsigned char c : text)
    if (c >= ' ' && c <= '~')
      shown << c;
    else
      shown << "\\x" << std::setw(2) << int(c);
  return shown.str();
}

std::string explain(std::string_view text, const SyntaxError &error) {
  const std::string indent(printable(text.substr(0, error.offset)).size(), ' ');
  std::string mark(printable(text.substr(error.offset, error.length)).size(), '~');
  mark.replace(0, 1, "^");
  return "error: column " + std::to_string(error.offset + 1) + ": " + error.what() + "\n  " +
         printable(text) + "\n  " + indent + mark + "\n";
}

std::string explain(const Selection &selection, const Machine &machine) {
  constexpr const char *labels[] = {"hidden  ", "open    ", "picked  "};
  int width = 0;
  for (const Device &device : machine)
    width = std::max(width, int(device.address().size()));

  std::ostringstream text;
  text << std::left;
  for (std::size_t i = 0; i < machine.size(); ++i)
    if (selection.picked[i] != Picked::No || machine[i].path.size() == 1)
      text << labels[int(selection.picked[i])] << std::setw(width) << machine[i].address() << "  "
           << std::setw(4) << machine[i].type << "  " << machine[i].name << '\n';
  if (std::ranges::count(selection.picked, Picked::Open))
    text << "note: the documents do not say whether the devices marked open are visible\n";
  else if (!std::ranges::count(selection.picked, Picked::Yes))
    text << "warning: the selector is valid, but picks no device on this machine\n";
  for (const std::string &ground : selection.groundsToRefuse)
    text << "note: a runtime may refuse this selector: " << ground << '\n';
  return text.str();
}

} // namespace selector
