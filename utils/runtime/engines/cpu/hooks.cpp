#include "engines/cpu/hooks.h"

#include "engines/cpu/address.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <cstdlib>

namespace emu {
namespace {

const char *text(std::uint64_t address) { return reachable<const char>(address); }

int print(std::uint64_t format, const std::byte *arguments, std::uint32_t size) {
  const std::string line = formatPrintf(text(format), {arguments, size});
  std::fwrite(line.data(), 1, line.size(), stdout);
  std::fflush(stdout);
  return 0;
}

/// Worded and ended as sycl_ext_oneapi_assert prescribes.
[[noreturn]] void failAssertion(const Group *group, std::uint32_t item, std::uint64_t expression,
                                std::uint64_t file, int line, std::uint64_t function) {
  const auto &local = group->grid.localIds;
  fmt::print(stderr, "{}:{}: {}: global id: [{}], local id: [{},{},{}] Assertion `{}` failed.\n",
             text(file), line, text(function), fmt::join(group->globalId(item), ","),
             local[0][item], local[1][item], local[2][item], text(expression));
  std::abort();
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
