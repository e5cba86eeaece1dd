// What the engines ask of sycl-emu-compile, and what it answers. Answers are cached as they are.
#pragma once

#include "compiler/abi.h"
#include "compiler/memory_model.h"
#include "core/engine.h"

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace emu {

inline constexpr std::string_view ptxTarget = "ptx";
/// The name of the kernel in PTX.
inline constexpr std::string_view ptxEntry = "emu_kernel";
/// The name of the DebuggerStop in a debuggable kernel's code.
inline constexpr std::string_view lateStopsName = "emu_late_stops";

/// What a launch's arguments are known to point to.
enum class DeviceArguments : std::uint8_t {
  Any,
  Initialised, ///< No device USM with an uninitialised byte.
  None,        ///< No device USM at all.
};

/// One way to compile a kernel.
struct Variant {
  std::string target; ///< ptxTarget, or a level such as "x86-64-v3".
  std::string fault = {};
  bool checks = false;        ///< Any at all: device memory is tagged, and barriers are watched.
  std::uint32_t checkIds = 0; ///< A bit for each CheckId that is on.
  bool seeded = false;        ///< Pause before accesses to memory that others may use.
  bool optimised = false;     ///< Spend compile time.
  bool widened = false;       ///< Run a sub-group as one vector, if the kernel allows it.
  bool rowSubGroups = false;  ///< A sub-group's work-items differ in x alone.
  bool fullSubGroups = false; ///< The last sub-group is no smaller than the others.
  DeviceArguments deviceArguments = DeviceArguments::Any;
  bool debuggable = false; ///< Keep lines and variables, for a debugger.

  bool has(CheckId id) const { return checkIds >> static_cast<unsigned>(id) & 1; }
  auto operator<=>(const Variant &) const = default;
};

/// With no kernel: link the SPIR-V modules in the payload, and answer with a ModuleDescription and
/// bitcode. With one: compile it from the bitcode in the payload, and answer with KernelCode and an
/// x86-64 image or PTX.
struct Request {
  std::vector<std::uint64_t> moduleSizes = {};
  std::string kernel = {};
  Variant variant = {};
};

struct Span {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// A pointer inside a global variable to another one.
struct Relocation {
  std::uint64_t at = 0;
  std::uint64_t target = 0;
};

struct Variable {
  std::vector<std::string> names; ///< Those that the host may ask for.
  Span span;
  std::string initialBytes; ///< Empty for zeros.
  std::string sourceName = {};
};

struct ModuleDescription {
  std::string unsupported; ///< What kept the module from being read. Nothing else is set then.
  std::vector<KernelInfo> kernels;
  std::vector<Variable> variables; ///< By rising offset.
  std::vector<Relocation> relocations;
  std::uint64_t variableBytes = 0;
  std::vector<std::string> unresolvedImports;
  std::map<std::string, std::uint64_t> functions; ///< The addresses of those that it exports.
};

/// It begins as AccessKind does.
enum class SiteKind : std::uint8_t {
  Read,
  Write,
  AtomicRead,
  AtomicWrite,
  Barrier,
  SubGroupBarrier,
  Poll,  ///< The back edge of a loop that waits on memory.
  Yield, ///< Before an access, under a seed.
  Loop,
  Other, ///< One that a check adds for itself.
};

/// What a pointer's type promises of the memory behind it.
enum class Promise : std::uint8_t { None, DeviceOnly, HostOnly, Local };

/// A place in a kernel that a finding or a state dump can name.
struct Site {
  SiteKind kind = SiteKind::Read;
  std::string line = {};
  std::uint64_t bytes = 0; ///< Of an access; zero if that varies.
  std::uint32_t alignment = 1;
  Promise promise = Promise::None;
  std::uint64_t privateBytes = 0; ///< The size of the private object accessed, if it is one.
  Scope scope = Scope::Device;    ///< Of an atomic access.
  bool updates = false;           ///< A write that also stands for the read just before it.
  SourceFrames frames = {};
  std::string variable = {}; ///< The name of the private object.

  AccessKind access() const { return static_cast<AccessKind>(kind); }
};

struct KernelCode {
  std::string unsupported; ///< What kept the kernel from compiling. Nothing else is set then.
  std::vector<Site> sites;
  std::vector<Span> localVariables;
  std::vector<std::string> localNames; ///< Of each of them.
  std::uint32_t localBytes = 0;        ///< Local arguments go after this.
  std::uint32_t subGroupSize = 1;
  bool esimd = false;
  bool hasRootBarrier = false;
  std::uint32_t stackBytes = 0; ///< Of a work-item, if the kernel needs a stack.
  /// Whether the work-items of a sub-group meet at whichever of its barriers each has reached.
  bool reconverges = false;
  bool needsPrintLog = false;

  // For the CPU alone.
  std::uint32_t width = 1; ///< Work-items in a thread.
  std::uint32_t frameBytes = 0;
  bool pauses = false;
  bool polls = false;
  /// By CheckId: what the check's pass has to tell its runtime half.
  std::array<std::vector<std::uint64_t>, checkCount> checkFacts;
  std::uint32_t entry = 0;
  std::vector<std::string> imports; ///< The image starts with a slot for the address of each.
  /// Of a debuggable kernel: its ELF object, with each section's offset in the image as its
  /// address.
  std::string debugObject;
  std::uint32_t lateStops = 0; ///< Zero if it has none.

  /// A frame ends with the stack, and as much again for the stack's shadow.
  std::uint32_t stackOffset() const { return frameBytes - 2 * stackBytes; }
  std::vector<std::uint64_t> &factsOf(CheckId id) { return checkFacts[std::size_t(id)]; }
  const std::vector<std::uint64_t> &factsOf(CheckId id) const {
    return checkFacts[std::size_t(id)];
  }
};

template <typename Header> struct Message {
  Header header;
  std::string payload;
};

template <typename Header> std::string encode(const Header &header, std::string_view payload);
/// Throws std::exception when the bytes are no such message.
template <typename Header> Message<Header> decode(std::string_view bytes);

} // namespace emu
