// Signatures and known issues rest on `kind`, `message` and `kernel`, so those must not change.
#include "core/demangle.h"
#include "core/finding_text.h"
#include "core/host_stack.h"
#include "core/short_names.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace emu {
namespace {

using Json = nlohmann::ordered_json;

void addText(Json &json, const char *key, const std::string &value) {
  if (!value.empty())
    json[key] = value;
}

void addFrames(Json &json, const char *key, const SourceFrames &frames) {
  for (const SourceFrame &frame : frames) {
    Json &entry = json[key].emplace_back(Json::object());
    addText(entry, "function", shortFunctionName(frame.function));
    addText(entry, frame.line ? "file" : "binary", frame.file);
    if (frame.line)
      entry.update({{"line", frame.line}, {"column", frame.column}});
    if (frame.isLibrary)
      entry["library"] = true;
  }
}

void addWho(Json &json, const FindingAccess &place) {
  addText(json, "command", place.command);
  addText(json, "kernel", demangleKernel(place.kernel));
  if (const std::string name = shortKernelName(place.kernel); name != demangleKernel(place.kernel))
    json["short_kernel"] = name;
  if (place.workItem)
    json["work_item"] = *place.workItem;
  if (place.workGroup)
    json["work_group"] = *place.workGroup;
  if (place.lane)
    json["lane"] = *place.lane;
}

} // namespace

std::string asJson(const Finding &finding) {
  // Addresses are strings, since many readers of JSON round numbers above 2^53.
  const auto hex = [](std::uint64_t address) { return fmt::format("{:#x}", address); };
  Json json = {{"severity", severityOf(finding)},
               {"kind", nameOf(finding.kind)},
               {"message", finding.message}};
  const FindingAccess chief = chiefPlaceOf(finding);
  addWho(json, chief);
  if (finding.memory && finding.memory->isBuffer)
    json["buffer"] = true;
  addText(json, "variable", finding.memory ? finding.memory->variable : "");
  addFrames(json, "frames", finding.frames);
  addFrames(json, "called", symbolize(finding.caller));
  for (const FindingStack &stack : finding.stacks)
    if (!json.contains(stack.event))
      addFrames(json, stack.event, symbolize(stack.stack));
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
    addFrames(entry, "frames", access.frames);
    addFrames(entry, "submitted", symbolize(access.submitted));
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace emu
