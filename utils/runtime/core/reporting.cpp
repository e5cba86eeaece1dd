#include "core/reporting.h"

#include "core/demangle.h"
#include "settings/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

namespace emu {
namespace {

/// A faulty loop would otherwise fill the disk.
constexpr unsigned maxPrintedErrors = 100;

std::atomic<std::uint64_t> errorCount = 0;

const char *name(FindingKind kind) {
  switch (kind) {
  case FindingKind::OutOfBounds:
    return "out-of-bounds";
  case FindingKind::UseAfterFree:
    return "use-after-free";
  case FindingKind::Misaligned:
    return "misaligned";
  case FindingKind::AddressSpace:
    return "address-space";
  case FindingKind::BarrierDivergence:
    return "barrier-divergence";
  case FindingKind::Deadlock:
    return "deadlock";
  case FindingKind::Descriptor:
    return "descriptor";
  case FindingKind::HandleLifetime:
    return "handle-lifetime";
  case FindingKind::KernelArgument:
    return "kernel-argument";
  case FindingKind::Unsupported:
    return "unsupported";
  }
  return "";
}

std::string asText(const Finding &finding, const char *severity) {
  std::string text =
      fmt::format("sycl-emu: {}: {}: {}\n", severity, name(finding.kind), finding.message);
  if (!finding.kernel.empty())
    text += fmt::format("  kernel: {}\n", demangleKernel(finding.kernel));
  if (finding.workItem)
    text += fmt::format("  work-item: ({})\n", fmt::join(*finding.workItem, ", "));
  if (finding.workGroup)
    text += fmt::format("  work-group: ({})\n", fmt::join(*finding.workGroup, ", "));
  if (finding.lane)
    text += fmt::format("  lane: {}\n", *finding.lane);
  if (finding.address)
    text += fmt::format("  address: {:#x}\n", *finding.address);
  if (const auto &memory = finding.memory) {
    text += fmt::format("  allocation: {} bytes of {} at {:#x}", memory->size, memory->kind,
                        memory->begin);
    if (finding.address)
      text += fmt::format(", offset {}", std::int64_t(*finding.address - memory->begin));
    text += '\n';
  }
  if (!finding.sourceLine.empty())
    text += fmt::format("  source: {}\n", finding.sourceLine);
  return text;
}

std::string asJson(const Finding &finding, const char *severity) {
  using Json = nlohmann::ordered_json;
  // Addresses are strings, since many readers of JSON round numbers above 2^53.
  const auto hex = [](std::uint64_t address) { return fmt::format("{:#x}", address); };
  Json json = {{"severity", severity}, {"kind", name(finding.kind)}, {"message", finding.message}};
  if (!finding.kernel.empty())
    json["kernel"] = demangleKernel(finding.kernel);
  if (finding.workItem)
    json["work_item"] = *finding.workItem;
  if (finding.workGroup)
    json["work_group"] = *finding.workGroup;
  if (finding.lane)
    json["lane"] = *finding.lane;
  if (finding.address)
    json["address"] = hex(*finding.address);
  if (const auto &memory = finding.memory)
    json["allocation"] = {
        {"kind", memory->kind}, {"begin", hex(memory->begin)}, {"size", memory->size}};
  if (!finding.sourceLine.empty())
    json["source"] = finding.sourceLine;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

void print(const Finding &finding, const char *severity) {
  std::fputs(asText(finding, severity).c_str(), stderr);
  const std::string &path = settings().findingsFile;
  if (path.empty())
    return;
  // One appending write, so that the lines of several processes do not mix.
  const std::string line = asJson(finding, severity);
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0 || write(file, line.data(), line.size()) < 0)
    std::perror(("sycl-emu: cannot write " + path).c_str());
  if (file >= 0)
    close(file);
}

} // namespace

void report(const Finding &finding) {
  const std::uint64_t earlier = errorCount++;
  if (earlier < maxPrintedErrors)
    print(finding, "error");
  else if (earlier == maxPrintedErrors)
    std::fputs("sycl-emu: further findings are not shown\n", stderr);
}

void refuse(ze_result_t result, Finding finding) {
  finding.message = fmt::format("{}: {}", currentCall, finding.message);
  report(finding);
  throw CallFailure{result};
}

void warn(const Finding &finding) { print(finding, "warning"); }

bool errorsWereReported() { return errorCount > 0; }

void endProgram() {
  std::fflush(stdout);
  // A kernel that fails without a finding has failed an assert, which aborts on any device.
  if (!errorsWereReported())
    std::abort();
  std::_Exit(1);
}

const char *describe(MemoryKind kind) {
  return kind == MemoryKind::Device ? "device USM"
         : kind == MemoryKind::Host ? "host USM"
                                    : "shared USM";
}

FindingMemory describe(const Allocation &allocation) {
  return {describe(allocation.kind), allocation.begin, allocation.size};
}

} // namespace emu
