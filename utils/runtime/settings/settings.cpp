#include "settings/settings.h"

#include "settings/text.h"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace emu {
namespace {

void readFault(const std::string &text, Settings &result) {
  const std::size_t colon = text.find(':');
  result.fault = text.substr(0, colon);
  if (colon == std::string::npos)
    return;
  const std::string odds = text.substr(colon + 1);
  result.faultProbability = parseNumber<double>(odds).value_or(-1);
  if (!(result.faultProbability >= 0 && result.faultProbability <= 1))
    throw std::invalid_argument("--inject: '" + odds + "' is not a probability from 0 to 1");
}

Settings read() {
  Settings result;
  if (const std::string seed = environmentValue(variable::seed); !seed.empty()) {
    result.seed = parseNumber<std::uint64_t>(seed);
    if (!result.seed)
      throw std::invalid_argument("--seed: '" + seed + "' is not a number from 0 to 2^64-1");
  }
  if (const std::string spec = environmentValue(variable::topology); !spec.empty())
    result.topology = parseTopology(spec);
  if (const std::string fault = environmentValue(variable::inject); !fault.empty())
    readFault(fault, result);
  const std::string engine = environmentValue(variable::engine);
  result.cuda = engine == "cuda";
  if (!result.cuda && !engine.empty() && engine != "cpu")
    throw std::invalid_argument("--engine: '" + engine + "' is neither cpu nor cuda");
  if (const std::string list = environmentValue(variable::checks); !list.empty())
    result.checks = parseChecks(list);
  if (const std::string path = environmentValue(variable::suppress); !path.empty())
    result.suppressions = readSuppressions(path);
  result.leaksAreErrors = environmentValue(variable::leaksAreErrors) == "1";
  result.findingsFile = environmentValue(variable::findings);
  result.trace = environmentValue(variable::trace) == "1";
  if (const std::string debug = environmentValue(variable::debugKernels); !debug.empty())
    result.debugKernels = debug == "1";
  return result;
}

} // namespace

std::string environmentValue(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

const Settings &settings() {
  try {
    // Never destroyed: the SYCL runtime still calls the driver while the process exits.
    static const Settings *const instance = new Settings(read());
    return *instance;
  } catch (const std::invalid_argument &error) {
    refuseUsage(error.what());
  }
}

void refuseUsage(const std::string &message) {
  std::fprintf(stderr, "sycl-emu: %s\n", message.c_str());
  std::_Exit(2);
}

} // namespace emu
