#include "core/reporting.h"

#include "core/debugger.h"
#include "core/demangle.h"
#include "core/finding_context.h"
#include "core/finding_text.h"
#include "core/host_stack.h"
#include "core/short_names.h"
#include "settings/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <set>
#include <unistd.h>

namespace emu {
namespace {

/// Of errors, and of warnings. A faulty loop would otherwise fill the disk.
constexpr unsigned maxPrinted = 100;

std::atomic<std::uint64_t> errorCount = 0, warningCount = 0;

/// True for the first finding with this kind, severity, places and `detail`.
bool isNew(const Finding &finding, std::string_view detail) {
  std::multiset<std::string> places;
  for (const FindingAccess &place : placesOf(finding))
    places.insert(fmt::format("{} {}", place.kernel,
                              place.sourceLine.empty() ? std::to_string(place.instruction)
                                                       : place.sourceLine));
  static std::mutex lock;
  static auto &seen = *new std::set<std::string>;
  const std::lock_guard guard(lock);
  return seen
      .insert(fmt::format("{} {} {} {}", int(finding.kind), int(finding.severity), places, detail))
      .second;
}

std::string withoutNumbers(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isxdigit(letter); });
  return text;
}

void appendToFindingsFile(const Finding &finding) {
  const std::string &path = settings().findingsFile;
  if (path.empty())
    return;
  // One appending write, so that the lines of several processes do not mix.
  const std::string line = asJson(finding);
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0 || write(file, line.data(), line.size()) < 0)
    std::perror(("sycl-emu: cannot write " + path).c_str());
  if (file >= 0)
    close(file);
}

} // namespace

void report(const Finding &finding) {
  const std::uint64_t earlier = (finding.severity == Severity::Error ? errorCount : warningCount)++;
  // Past the limit, the file still gets each finding that is unlike those before it.
  const bool isShown = earlier < maxPrinted;
  if (earlier == maxPrinted)
    std::fputs("sycl-emu: further findings are not shown\n", stderr);
  if (!isNew(finding, withoutNumbers(finding.message)) && !isShown)
    return;
  const Finding whole = withContext(finding);
  appendToFindingsFile(whole);
  if (!isShown)
    return;
  std::fputs(asText(whole).c_str(), stderr);
  if (whole.severity == Severity::Error)
    stopInDebugger(whole);
}

bool isSuppressed(const Finding &finding) {
  if (settings().suppressions.empty())
    return false;
  return std::ranges::any_of(placesOf(finding), [&](const FindingAccess &place) {
    const std::string kernel = demangleKernel(place.kernel), brief = shortKernelName(place.kernel);
    return std::ranges::any_of(settings().suppressions, [&](const Suppression &rule) {
      return rule.matches(nameOf(finding.kind), kernel, place.sourceLine) ||
             rule.matches(nameOf(finding.kind), brief, place.sourceLine);
    });
  });
}

void reportOnce(const Finding &finding) {
  if (isNew(finding, "") && !isSuppressed(finding))
    report(finding);
}

void refuse(ze_result_t result, Finding finding) {
  finding.message = fmt::format("{}: {}", currentCall, finding.message);
  finding.caller = recordHostStack();
  if (!isSuppressed(finding))
    report(finding);
  throw CallFailure{result};
}

void forbid(ze_result_t result, Finding finding) {
  if (settings().checks.api && !isSuppressed(finding))
    refuse(result, std::move(finding));
}

bool errorsWereReported() { return errorCount > 0; }

void endProgram() {
  std::fflush(stdout);
  // A kernel that fails without a finding has failed an assert, which aborts on any device.
  if (!errorsWereReported())
    std::abort();
  std::_Exit(1);
}

} // namespace emu
