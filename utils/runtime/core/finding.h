// A finding is the runtime's statement that the program did something wrong.
#pragma once

#include "core/memory_map.h"
#include "core/source_frame.h"
#include "settings/finding_kind.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace emu {

/// A warning leaves the exit status alone.
enum class Severity : std::uint8_t { Error, Warning };

/// The memory that a finding is about.
struct FindingMemory {
  std::string kind; ///< Such as "device USM" or "local memory".
  std::uint64_t begin = 0;
  std::uint64_t size = 0;
  std::string variable = {}; ///< What the source calls it, or the pointer to it.
  bool isBuffer = false;
};

inline FindingMemory describe(const MemoryObject &object) {
  return {describe(object.kind), object.begin, object.size};
}

/// Stops in the debugger at one of a kernel's instructions.
using DebuggerStop = void (*)(std::uint32_t instruction);

/// Where the host did something that bears on a finding.
struct FindingStack {
  const char *event; ///< Such as "allocated".
  HostStack stack;
};

/// One side of a race.
struct FindingAccess {
  std::string what;         ///< Such as "4-byte write".
  std::string kernel = {};  ///< Mangled; empty for a copy or a fill.
  std::string command = {}; ///< Such as "copy in command list 2"; empty within one launch.
  std::optional<std::array<std::uint64_t, 3>> workItem = {};
  std::optional<std::array<std::uint64_t, 3>> workGroup = {};
  std::optional<std::uint32_t> lane = {};
  std::string sourceLine = {};
  std::uint32_t instruction = 0; ///< Tells a kernel's accesses apart where there are no lines.
  SourceFrames frames = {};
  DebuggerStop stopAt = nullptr;
  HostStack submitted = {}; ///< Of its command, in a race between commands.
};

struct Finding {
  FindingKind kind;
  std::string message;     ///< Only its numbers and addresses may vary between runs.
  std::string kernel = {}; ///< Mangled; empty outside kernels.
  std::optional<std::array<std::uint64_t, 3>> workItem = {}; ///< Global id, x first.
  std::optional<std::array<std::uint64_t, 3>> workGroup = {};
  std::optional<std::uint32_t> lane = {};
  std::optional<std::uint64_t> address = {};
  std::optional<FindingMemory> memory = {};
  std::string sourceLine = {};   ///< "file:line", known under -g.
  std::uint32_t instruction = 0; ///< As in FindingAccess.
  /// The two sides of a race. They stand in for the kernel, the work-item and the line above.
  std::vector<FindingAccess> accesses = {};
  std::string origin = {}; ///< Where an uninitialised value came from.
  Severity severity = Severity::Error;
  SourceFrames frames = {}; ///< In the kernel.
  DebuggerStop stopAt = nullptr;
  /// report() adds these of the running call or command, and of the memory.
  HostStack caller = {};
  std::vector<FindingStack> stacks = {};
};

struct Command;
/// The command that this thread works on, if any.
inline constinit thread_local const Command *runningCommand = nullptr;

// These are thread-safe.

/// Prints the finding as text and as JSON. An error makes the exit status non-zero. This is for
/// what the program cannot carry on from, so it heeds no suppression.
void report(const Finding &finding);

/// Whether --suppress passes over it.
bool isSuppressed(const Finding &finding);

/// For what the program carries on from: reports it unless it is suppressed, or one of its kind
/// and severity has been reported at the same place or pair of places.
void reportOnce(const Finding &finding);

} // namespace emu
