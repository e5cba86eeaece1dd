#include "trace/traced_call.h"

#include "core/module.h"
#include "core/runtime.h"
#include "core/threads.h"
#include "trace/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace emu {
namespace {

/// Only the kernel knows their number and sizes.
std::string kernelArgumentsAsText(std::uint64_t array, std::span<const trace::Value> values) {
  const auto handle = std::ranges::find(values, "ze_kernel_handle_t",
                                        [](const auto &value) { return value.member->type; });
  const auto kernel = runtime().objects.get<Kernel>(
      reinterpret_cast<ze_kernel_handle_t>(trace::readNumber(handle->address)));
  std::vector<std::string> texts;
  for (const Parameter &parameter : kernel->info().parameters) {
    const std::uint64_t value = trace::readNumber(array + texts.size() * sizeof(void *));
    texts.push_back(value ? "&" + trace::bytesAsText(value, parameter.size) : "null");
  }
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

} // namespace

TracedCall::TracedCall(const char *name, std::initializer_list<Argument> given)
    : name(name), arguments(given), texts(given.size()) {
  describeArguments(/*outputsAreSet=*/false);
  // A hang or a failing kernel would otherwise hide the call that waits for it.
  if (this->name.ends_with("Synchronize") && !texts.back().ends_with("timeout=0"))
    print("...");
}

void TracedCall::finish(ze_result_t result) {
  if (result == ZE_RESULT_SUCCESS)
    describeArguments(/*outputsAreSet=*/true);
  print("= " + trace::enumeratorAsText("ze_result_t", result));
}

void TracedCall::describeArguments(bool outputsAreSet) {
  const auto addressOf = [&](std::size_t i) {
    return reinterpret_cast<std::uint64_t>(arguments[i].address);
  };
  const trace::Declaration *function = trace::findDeclaration(name);
  // Intel's own extensions are in no header.
  if (!function || function->members.size() != arguments.size()) {
    for (std::size_t i = 0; i < arguments.size(); ++i)
      texts[i] = trace::bytesAsText(addressOf(i), arguments[i].bytes);
    return;
  }
  std::vector<trace::Value> values;
  for (const trace::Member &parameter : function->members)
    values.push_back({&parameter, addressOf(values.size())});
  for (std::size_t i = 0; i < values.size(); ++i) {
    const trace::Member &parameter = *values[i].member;
    const std::string label = parameter.name + "=";
    if (parameter.name == "pArguments" && outputsAreSet)
      texts[i] = label + kernelArgumentsAsText(trace::readNumber(addressOf(i)), values);
    else if (parameter.isOutput == outputsAreSet || parameter.stars == 0)
      texts[i] = label + trace::valueAsText(values[i], values);
    else if (parameter.isOutput)
      texts[i] = label + trace::bytesAsText(addressOf(i), sizeof(void *));
  }
}

void TracedCall::print(const std::string &outcome) const {
  const std::string thread = threadId() == getpid() ? "" : fmt::format("[thread {}] ", threadId());
  std::fputs(
      fmt::format("sycl-emu: trace: {}{}({}) {}\n", thread, name, fmt::join(texts, ", "), outcome)
          .c_str(),
      stderr);
}

} // namespace emu
