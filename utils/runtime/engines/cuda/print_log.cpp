#include "engines/cuda/print_log.h"

#include "core/finding.h"
#include "engines/common/printf.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

namespace emu {

PrintLog &printLog(const Gpu &gpu) {
  // It is never freed, since that would wait for every running kernel.
  thread_local PrintLog *log = nullptr;
  if (!log) {
    gpu.require("cuMemHostAlloc", &log, sizeof *log, Gpu::mappedHostMemory);
    std::memset(log, 0, sizeof *log);
  }
  return *log;
}

void flush(PrintLog &log, const CompiledProgram &program) {
  const TextReader textAt = [&](std::uint64_t address) { return program.constantText(address); };
  const std::span used(log.values,
                       std::min(log.usedBytes, sizeof log.values) / sizeof(PrintedValue));
  // A call that found no room, or that a trap cut short, has left zeros.
  for (std::span rest = used; !rest.empty() && rest[0].bits != 0;) {
    const std::span arguments =
        rest.subspan(1, std::min(rest[0].size / sizeof rest[0], rest.size() - 1));
    printFromKernel(rest[0].bits, arguments, textAt);
    rest = rest.subspan(1 + arguments.size());
  }
  if (std::exchange(log.usedBytes, 0) > sizeof log.values)
    report({FindingKind::DeviceLimit,
            fmt::format("a launch passed printf more than {} formats and arguments",
                        std::size(log.values))});
  std::ranges::fill(used, PrintedValue{});
}

} // namespace emu
