#include "selector/machine.h"

#include "selector/syntax.h"

#include <map>
#include <sstream>

namespace selector {
namespace {

constexpr std::size_t indentPerLevel = 2;
constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

[[noreturn]] void refuse(const std::string &line, const std::string &why) {
  throw std::invalid_argument("the device line '" + line + "' " + why);
}

Device readDevice(const std::string &line) {
  Device device;
  std::istringstream words(line);
  std::getline(words >> device.backend >> device.type >> std::ws, device.name);
  if (device.name.empty())
    refuse(line, "is not BACKEND TYPE NAME");
  return device;
}

std::vector<std::uint64_t> pathAfter(std::vector<std::uint64_t> previous, std::size_t level) {
  if (level < previous.size())
    ++previous[level];
  previous.resize(level + 1);
  return previous;
}

} // namespace

std::string Device::address() const {
  return toString({{false, backend, {{"", {path.begin(), path.end()}}}}});
}

Machine readMachine(std::string_view listing) {
  if (listing.starts_with(byteOrderMark))
    listing.remove_prefix(byteOrderMark.size());
  Machine machine;
  std::map<std::string, std::uint64_t> rootCounts;
  std::istringstream lines{std::string(listing)};
  for (std::string line; std::getline(lines, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.empty())
      continue;
    Device device = readDevice(line);
    const std::size_t indent = line.find_first_not_of(' '), level = indent / indentPerLevel;
    if (indent == 0)
      device.path = {rootCounts[device.backend]++};
    else if (machine.empty() || indent % indentPerLevel || level > machine.back().path.size() ||
             device.backend != machine.back().backend)
      refuse(line, "is not two spaces deeper than a parent of the same backend");
    else if (level >= maxDepth)
      refuse(line, "lies below a sub-sub-device");
    else
      device.path = pathAfter(machine.back().path, level);
    machine.push_back(std::move(device));
  }
  return machine;
}

} // namespace selector
