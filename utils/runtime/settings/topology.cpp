#include "settings/topology.h"

#include "settings/text.h"

#include <algorithm>
#include <ranges>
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
    {"peer-access", &Group::peerAccess, 0, 1},
    {"timer-hz", &Group::timerHz, 1'000'000, 1'000'000'000},
};

[[noreturn]] void refuse(std::string_view part, const std::string &why) {
  throw std::invalid_argument("--topology: '" + std::string(part) + "' " + why);
}

const Key &findKey(std::string_view name) {
  if (const Key *key = std::ranges::find(keys, name, &Key::name); key != std::end(keys))
    return *key;
  std::string known = " gpu api";
  for (const Key &key : keys)
    known.append(" ").append(key.name);
  refuse(name, "is not one of the keys:" + known);
}

void apply(std::string_view setting, std::string_view name, std::string_view text, Group &group) {
  if (name == "gpu") {
    group.gpu = std::ranges::find(realGpus, text, &Gpu::name);
    if (group.gpu == std::end(realGpus))
      refuse(setting, "needs one of:" + listed(realGpus | std::views::transform(&Gpu::name)));
  } else if (name == "api") {
    group.oldApi = text == "1.6";
    if (!group.oldApi && text != "1.15")
      refuse(setting, "needs one of: 1.6 1.15");
  } else {
    const Key &key = findKey(name);
    const auto value = parseNumber<std::uint32_t>(text);
    if (!value || *value < key.least || *value > key.most)
      refuse(setting, "needs a number from " + std::to_string(key.least) + " to " +
                          std::to_string(key.most));
    group.*key.field = *value;
  }
}

Group parseGroup(std::string_view text) {
  Group group;
  std::set<std::string_view> seen;
  for (const std::string_view setting : split(text, ',')) {
    const auto sides = split(setting, '=');
    if (sides.size() != 2)
      refuse(setting, "is not KEY=VALUE, such as devices=2");
    if (!seen.insert(sides[0]).second)
      refuse(sides[0], "is given twice");
    apply(setting, sides[0], sides[1], group);
  }
  if (!seen.contains("fp64"))
    group.fp64 = group.gpu->fp64;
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
