#include "core/debugger.h"

#include "core/finding_text.h"
#include "settings/settings.h"

#include <fstream>
#include <ranges>

namespace emu {
namespace {

/// Other tracers, such as strace, would pass a trap on to the program.
bool hasDebugger() {
  std::ifstream status("/proc/self/status");
  std::string word, tracer, name;
  while (status >> word && word != "TracerPid:") {
  }
  status >> tracer;
  std::ifstream("/proc/" + tracer + "/comm") >> name;
  return name.find("gdb") != name.npos || name.find("lldb") != name.npos;
}

} // namespace

bool debugsKernels() {
  static const bool debugs = settings().debugKernels ? *settings().debugKernels : hasDebugger();
  return debugs;
}

[[gnu::noinline]] void stopInDebugger(const Finding &finding) {
  if (!hasDebugger())
    return;
  const std::vector<FindingAccess> places = placesOf(finding);
  for (const FindingAccess &place : places | std::views::reverse)
    if (place.stopAt)
      return place.stopAt(place.instruction);
  asm volatile("int3; nop");
}

} // namespace emu
