#include "engines/common/assertion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

namespace emu {

void abortOn(const FailedAssertion &assertion, const CompiledProgram &program) {
  fmt::print(stderr, "{}:{}: {}: global id: [{}], local id: [{}] Assertion `{}` failed.\n",
             program.constantText(assertion.file), assertion.line,
             program.constantText(assertion.function), fmt::join(assertion.globalId, ","),
             fmt::join(assertion.localId, ","), program.constantText(assertion.expression));
  std::abort();
}

} // namespace emu
