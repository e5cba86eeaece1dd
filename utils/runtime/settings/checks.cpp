#include "settings/checks.h"

#include "settings/text.h"

#include <stdexcept>
#include <string>

namespace emu {

Checks parseChecks(std::string_view list) {
  Checks chosen = noChecks;
  for (const std::string_view name : split(list, ',')) {
    if (name == "memory")
      chosen.memory = true;
    else if (name == "races")
      chosen.races = true;
    else if (name == "uninitialised" || name == "uninitialized")
      chosen.uninitialised = true;
    else if (name == "api")
      chosen.api = true;
    else if (name == "all" || name == "1")
      chosen = Checks();
    else if (name != "none" && name != "0")
      throw std::invalid_argument("--checks: '" + std::string(name) +
                                  "' is not one of: memory races uninitialised api all none");
  }
  return chosen;
}

} // namespace emu
