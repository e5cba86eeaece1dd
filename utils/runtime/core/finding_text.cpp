#include "core/finding_text.h"

#include "core/demangle.h"
#include "core/frames_text.h"
#include "core/host_stack.h"
#include "core/short_names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace emu {
namespace {

std::string line(std::string_view indent, std::string_view label, std::string_view value) {
  return value.empty() ? "" : fmt::format("{}{}: {}\n", indent, label, value);
}

/// The harness undoes this, so that a signature does not depend on it.
std::string inUsersTerms(std::string text, const Finding &finding) {
  const std::string_view usm = describe(MemoryKind::Device);
  if (const std::size_t at = text.find(usm);
      at != text.npos && finding.memory && finding.memory->isBuffer)
    text.replace(at, usm.size(), "SYCL buffer memory");
  return text;
}

std::string whoAsText(const FindingAccess &place, std::string_view indent) {
  const auto id = [](const auto &value) {
    return value ? fmt::format("({})", fmt::join(*value, ", ")) : "";
  };
  return line(indent, "command", place.command) +
         line(indent, "kernel", shortKernelName(place.kernel)) +
         line(indent, "work-item", id(place.workItem)) +
         line(indent, "work-group", id(place.workGroup)) +
         line(indent, "lane", place.lane ? std::to_string(*place.lane) : "");
}

std::string whereAsText(const FindingAccess &place, const std::string &indent) {
  std::string text = line(indent, "source", place.sourceLine);
  if (const auto frame = std::ranges::find(place.frames, place.sourceLine, fileAndLine);
      frame != place.frames.end())
    text += excerptOf(*frame, indent + "  ");
  return text + framesAsText(place.frames, indent + "  ") +
         stackAsText("submitted", symbolize(place.submitted), indent);
}

std::string memoryAsText(const Finding &finding) {
  std::string text = finding.address ? fmt::format("  address: {:#x}\n", *finding.address) : "";
  if (const auto &memory = finding.memory) {
    text += fmt::format("  allocation: {} bytes of {} at {:#x}", memory->size,
                        inUsersTerms(memory->kind, finding), memory->begin);
    if (finding.address)
      text += fmt::format(", offset {}", std::int64_t(*finding.address - memory->begin));
    text += '\n' + line("  ", "variable", memory->variable);
  }
  return text + line("  ", "origin", finding.origin);
}

std::string hostAsText(const Finding &finding) {
  std::string text;
  const SourceFrames caller = symbolize(finding.caller);
  if (const auto own = std::ranges::find(caller, false, &SourceFrame::isLibrary);
      own != caller.end() && own->line != 0)
    text += line("  ", "source", fileAndLine(*own)) + excerptOf(*own, "    ");
  text += stackAsText("called", caller, "  ");
  for (const FindingStack &stack : finding.stacks)
    text += stackAsText(stack.event, symbolize(stack.stack), "  ");
  return text;
}

std::string notesAsText(const Finding &finding) {
  const FindingAccess chief = chiefPlaceOf(finding);
  const bool shortened = shortKernelName(chief.kernel) != demangleKernel(chief.kernel);
  return line("  ", "symbol", shortened ? chief.kernel : "") +
         line("  ", "note",
              chief.workItem && chief.frames.empty()
                  ? "compile with -g to see the kernel's lines and variables"
                  : "");
}

} // namespace

const char *severityOf(const Finding &finding) {
  return finding.severity == Severity::Error ? "error" : "warning";
}

std::vector<FindingAccess> placesOf(const Finding &finding) {
  if (!finding.accesses.empty())
    return finding.accesses;
  return {{"", finding.kernel, "", finding.workItem, finding.workGroup, finding.lane,
           finding.sourceLine, finding.instruction, finding.frames, finding.stopAt}};
}

FindingAccess chiefPlaceOf(const Finding &finding) {
  return std::ranges::min(placesOf(finding), {}, [](const auto &place) {
    return std::tuple(place.kernel.empty(), place.kernel, place.sourceLine);
  });
}

std::string asText(const Finding &finding) {
  std::string text = fmt::format("sycl-emu: {}: {}: {}\n", severityOf(finding),
                                 nameOf(finding.kind), inUsersTerms(finding.message, finding));
  for (const FindingAccess &access : finding.accesses)
    text +=
        line("  ", "access", access.what) + whoAsText(access, "    ") + whereAsText(access, "    ");
  const FindingAccess only = finding.accesses.empty() ? chiefPlaceOf(finding) : FindingAccess{};
  return text + whoAsText(only, "  ") + memoryAsText(finding) + whereAsText(only, "  ") +
         hostAsText(finding) + notesAsText(finding);
}

} // namespace emu
