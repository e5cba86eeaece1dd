#include "core/finding_text.h"

#include "core/demangle.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace emu {
namespace {

using Json = nlohmann::ordered_json;

const char *severityOf(const Finding &finding) {
  return finding.severity == Severity::Error ? "error" : "warning";
}

std::string line(std::string_view indent, std::string_view label, std::string_view value) {
  return value.empty() ? "" : fmt::format("{}{}: {}\n", indent, label, value);
}

std::string whoAsText(const FindingAccess &place, std::string_view indent) {
  const auto id = [](const auto &value) {
    return value ? fmt::format("({})", fmt::join(*value, ", ")) : "";
  };
  return line(indent, "command", place.command) +
         line(indent, "kernel", demangleKernel(place.kernel)) +
         line(indent, "work-item", id(place.workItem)) +
         line(indent, "work-group", id(place.workGroup)) +
         line(indent, "lane", place.lane ? std::to_string(*place.lane) : "");
}

std::string memoryAsText(const Finding &finding) {
  std::string text = finding.address ? fmt::format("  address: {:#x}\n", *finding.address) : "";
  if (const auto &memory = finding.memory) {
    text += fmt::format("  allocation: {} bytes of {} at {:#x}", memory->size, memory->kind,
                        memory->begin);
    if (finding.address)
      text += fmt::format(", offset {}", std::int64_t(*finding.address - memory->begin));
    text += '\n';
  }
  return text + line("  ", "origin", finding.origin);
}

void addText(Json &json, const char *key, const std::string &value) {
  if (!value.empty())
    json[key] = value;
}

void addWho(Json &json, const FindingAccess &place) {
  addText(json, "command", place.command);
  addText(json, "kernel", demangleKernel(place.kernel));
  if (place.workItem)
    json["work_item"] = *place.workItem;
  if (place.workGroup)
    json["work_group"] = *place.workGroup;
  if (place.lane)
    json["lane"] = *place.lane;
}

} // namespace

std::vector<FindingAccess> placesOf(const Finding &finding) {
  if (!finding.accesses.empty())
    return finding.accesses;
  return {{"", finding.kernel, "", finding.workItem, finding.workGroup, finding.lane,
           finding.sourceLine, finding.instruction}};
}

std::string asText(const Finding &finding) {
  std::string text = fmt::format("sycl-emu: {}: {}: {}\n", severityOf(finding),
                                 nameOf(finding.kind), finding.message);
  if (finding.accesses.empty())
    return text + whoAsText(placesOf(finding).front(), "  ") + memoryAsText(finding) +
           line("  ", "source", finding.sourceLine);
  for (const FindingAccess &access : finding.accesses)
    text += line("  ", "access", access.what) + whoAsText(access, "    ") +
            line("    ", "source", access.sourceLine);
  return text + memoryAsText(finding);
}

std::string asJson(const Finding &finding) {
  // Addresses are strings, since many readers of JSON round numbers above 2^53.
  const auto hex = [](std::uint64_t address) { return fmt::format("{:#x}", address); };
  Json json = {{"severity", severityOf(finding)},
               {"kind", nameOf(finding.kind)},
               {"message", finding.message}};
  // Which side of a race came first depends on the schedule, and these members must not.
  const FindingAccess chief = std::ranges::min(placesOf(finding), {}, [](const auto &place) {
    return std::tuple(place.kernel.empty(), place.kernel, place.sourceLine);
  });
  addWho(json, chief);
  if (finding.address)
    json["address"] = hex(*finding.address);
  if (const auto &memory = finding.memory)
    json["allocation"] = {
        {"kind", memory->kind}, {"begin", hex(memory->begin)}, {"size", memory->size}};
  addText(json, "origin", finding.origin);
  addText(json, "source", chief.sourceLine);
  for (const FindingAccess &access : finding.accesses) {
    Json &entry = json["accesses"].emplace_back(Json{{"access", access.what}});
    addWho(entry, access);
    addText(entry, "source", access.sourceLine);
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace emu
