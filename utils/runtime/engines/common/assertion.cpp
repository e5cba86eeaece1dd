#include "engines/common/assertion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

namespace emu {
namespace {

/// From the module, since a GPU's memory cannot be read once a kernel has trapped.
const char *constantText(const CompiledProgram &program, std::uint64_t address) {
  for (const Variable &variable : program.variables())
    if (const std::uint64_t at = address - program.variablesAddress() - variable.span.offset;
        at < variable.initialBytes.size())
      return &variable.initialBytes[at];
  return "";
}

} // namespace

void abortOn(const FailedAssertion &assertion, const CompiledProgram &program) {
  fmt::print(stderr, "{}:{}: {}: global id: [{}], local id: [{}] Assertion `{}` failed.\n",
             constantText(program, assertion.file), assertion.line,
             constantText(program, assertion.function), fmt::join(assertion.globalId, ","),
             fmt::join(assertion.localId, ","), constantText(program, assertion.expression));
  std::abort();
}

} // namespace emu
