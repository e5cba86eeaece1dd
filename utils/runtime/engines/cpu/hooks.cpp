#include "engines/cpu/hooks.h"

#include "engines/common/assertion.h"
#include "engines/cpu/address.h"

#include <cstdio>

namespace emu {
namespace {

int print(std::uint64_t format, const std::byte *arguments, std::uint32_t size) {
  const std::string line = formatPrintf(reachable<const char>(format), {arguments, size});
  std::fwrite(line.data(), 1, line.size(), stdout);
  std::fflush(stdout);
  return 0;
}

[[noreturn]] void failAssertion(const Group *group, const FailedAssertion *assertion) {
  abortOn(*assertion, group->grid.program);
}

/// Of a widened thread's `lanes`, only `arrived` came to a barrier.
bool failPartialBarrier(Group *group, std::uint32_t site, std::uint32_t arrived,
                        std::uint32_t lanes) {
  const std::uint32_t first = group->thread * group->grid.kernel.code.width;
  group->failDiverged(first + std::countr_zero(arrived), site,
                      first + std::countr_zero(lanes & ~arrived), "went another way");
  return false;
}

bool isPrivate(const Group *group, std::uint64_t address) {
  return address - addressOf(group->frames) < group->frameBytes();
}

} // namespace

void *findHook(std::string_view name) {
  const std::pair<std::string_view, void *> hooks[] = {
      {"emu_check_access", reinterpret_cast<void *>(&checkAccess)},
      {"emu_print", reinterpret_cast<void *>(&print)},
      {"emu_fail_assertion", reinterpret_cast<void *>(&failAssertion)},
      {"emu_fail_partial_barrier", reinterpret_cast<void *>(&failPartialBarrier)},
      {"emu_is_private", reinterpret_cast<void *>(&isPrivate)},
  };
  for (const auto &[hookName, address] : hooks)
    if (name == hookName)
      return address;
  return nullptr;
}

} // namespace emu
