#include "selector/compare/judge.h"

#include "selector/compare/family.h"
#include "selector/matcher.h"

#include <algorithm>

namespace selector {
namespace {

bool alike(const Device &a, const Device &b) {
  return a.backend == b.backend && a.type == b.type && a.name == b.name;
}

/// Devices that a listing cannot tell apart, such as the compute slices of a tile, are counted.
std::optional<Mismatch> compareDevices(const Selection &selection, const Machine &machine,
                                       Machine listed) {
  const auto take = [&](const Device &device) {
    const auto found = std::ranges::find_if(listed, [&](auto &d) { return alike(d, device); });
    return found != listed.end() && (listed.erase(found), true);
  };
  for (const Picked level : {Picked::Yes, Picked::Open})
    for (std::size_t i = 0; i < machine.size(); ++i)
      if (selection.picked[i] == level && !take(machine[i]) && level == Picked::Yes)
        return Mismatch{"misses", "does not show " + machine[i].address()};
  if (listed.empty())
    return std::nullopt;
  return Mismatch{"adds", "also shows " + listed[0].backend + " " + listed[0].name};
}

std::optional<Mismatch> judgeValid(const Selector &selector, const Machine &machine,
                                   const Answer &answer) {
  const Selection selection = select(selector, machine);
  if (answer.kind == Answer::Kind::Refuses) {
    if (selection.groundsToRefuse.empty())
      return Mismatch{"refuses", "is refused, but valid"};
    return std::nullopt;
  }
  try {
    return compareDevices(selection, machine, readMachine(answer.listing));
  } catch (const std::invalid_argument &error) {
    return Mismatch{"garbles", error.what()};
  }
}

} // namespace

std::optional<Mismatch> judge(std::string_view text, const Machine &machine, const Answer &answer) {
  if (answer.kind == Answer::Kind::Crashes)
    return Mismatch{"crashes", "ends the program by a signal"};
  if (answer.kind == Answer::Kind::Hangs)
    return Mismatch{"hangs", "keeps the program from finishing"};
  try {
    return judgeValid(parse(text), machine, answer);
  } catch (const SyntaxError &error) {
    if (answer.kind == Answer::Kind::Refuses || familyOf(text) == openFamily)
      return std::nullopt;
    return Mismatch{"accepts", std::string("is accepted, but ") + error.what()};
  }
}

} // namespace selector
