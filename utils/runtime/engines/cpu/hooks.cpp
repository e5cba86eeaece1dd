#include "engines/cpu/hooks.h"

#include "engines/common/assertion.h"
#include "engines/common/printf.h"
#include "engines/cpu/address.h"

#include <fmt/format.h>

namespace emu {
namespace {

int print(const Group *, std::uint64_t format, const PrintedValue *arguments, std::uint32_t size) {
  printFromKernel(format, {arguments, size / sizeof *arguments}, reachable<const char>);
  return 0;
}

[[noreturn]] void failAssertion(const Group *group, const FailedAssertion *assertion) {
  abortOn(*assertion, group->grid.program);
}

bool stop(Group *group, std::uint32_t site, std::uint32_t reason, std::uint64_t detail,
          std::uint32_t item) {
  Finding finding{FindingKind::UndefinedBehaviour};
  if (static_cast<StopReason>(reason) == StopReason::StackOverflow)
    finding = {FindingKind::DeviceLimit,
               fmt::format("stack overflow: a work-item's calls and private arrays need more than "
                           "{} bytes",
                           detail)};
  else if (detail == 0)
    finding.message = "call through a null pointer";
  else if ((detail & functionTagMask) == functionTag)
    finding.message = "call through a pointer to a function that has another type, or that is not "
                      "in this kernel's module";
  else
    finding.message =
        fmt::format("call through the pointer {:#x}, which is no device function's", detail);
  group->fail(std::move(finding), item, site);
  return false;
}

/// Of a sub-group's `lanes`, only `arrived` came to a barrier.
bool failPartialBarrier(Group *group, std::uint32_t site, std::uint32_t arrived,
                        std::uint32_t lanes) {
  const KernelCode &code = group->grid.kernel.code;
  const std::uint32_t first = group->thread * code.width / code.subGroupSize * code.subGroupSize;
  group->failDiverged(first + std::countr_zero(arrived), site,
                      first + std::countr_zero(lanes & ~arrived), "went another way");
  return false;
}

bool isPrivate(const Group *group, std::uint64_t address) { return group->isPrivate(address); }

} // namespace

void *findHook(std::string_view name) {
  std::vector<Hook> hooks = {{"emu_print", print},
                             {"emu_fail_assertion", failAssertion},
                             {"emu_fail_partial_barrier", failPartialBarrier},
                             {"emu_stop", stop},
                             {"emu_is_private", isPrivate}};
  std::ranges::copy(DebuggedThreads::hooks(), std::back_inserter(hooks));
  for (const KernelCheck *check : kernelChecks())
    hooks.insert(hooks.end(), check->hooks.begin(), check->hooks.end());
  const auto found = std::ranges::find(hooks, name, &Hook::name);
  return found == hooks.end() ? nullptr : found->address;
}

} // namespace emu
