#include "settings/topology.h"

#include "settings/text.h"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <string>

namespace emu {
namespace {

constexpr std::uint32_t maxDrivers = 8;

struct Group : DriverShape {
  std::uint32_t drivers = 1;
};

struct Key {
  std::string_view name;
  std::uint32_t Group::*field;
  std::uint32_t least, most;
};

constexpr Key keys[] = {
    {"drivers", &Group::drivers, 1, maxDrivers},
    {"devices", &Group::devices, 1, 64},
    {"tiles", &Group::tiles, 1, 8},
    {"slices", &Group::slices, 1, 8},
    {"copy-engines", &Group::copyEngines, 0, 8},
    {"fp16", &Group::fp16, 0, 1},
    {"fp64", &Group::fp64, 0, 1},
    {"atomic64", &Group::atomic64, 0, 1},
    {"timer-hz", &Group::timerHz, 1'000'000, 1'000'000'000},
};

[[noreturn]] void refuse(std::string_view part, const std::string &why) {
  throw std::invalid_argument("--topology: '" + std::string(part) + "' " + why);
}

const Key &findKey(std::string_view name) {
  if (const Key *key = std::ranges::find(keys, name, &Key::name); key != std::end(keys))
    return *key;
  std::string known;
  for (const Key &key : keys)
    known.append(" ").append(key.name);
  refuse(name, "is not one of the keys:" + known);
}

Group parseGroup(std::string_view text) {
  Group group;
  std::set<std::string_view> seen;
  for (const std::string_view setting : split(text, ',')) {
    const auto sides = split(setting, '=');
    if (sides.size() != 2)
      refuse(setting, "is not KEY=NUMBER, such as devices=2");
    const Key &key = findKey(sides[0]);
    if (!seen.insert(key.name).second)
      refuse(key.name, "is given twice");
    const auto value = parseNumber<std::uint32_t>(sides[1]);
    if (!value || *value < key.least || *value > key.most)
      refuse(setting, "needs a number from " + std::to_string(key.least) + " to " +
                          std::to_string(key.most));
    group.*key.field = *value;
  }
  return group;
}

} // namespace

Topology parseTopology(std::string_view spec) {
  Topology topology;
  for (const std::string_view text : split(spec, ';')) {
    const Group group = parseGroup(text);
    topology.insert(topology.end(), group.drivers, group);
    if (topology.size() > maxDrivers)
      refuse(text, "makes more than " + std::to_string(maxDrivers) + " drivers");
  }
  return topology;
}

} // namespace emu
