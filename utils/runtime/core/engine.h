// What the driver needs from the hardware below it. Every call is synchronous and thread-safe:
// the driver's queues supply the asynchrony.
#pragma once

#include "core/footprint.h"
#include "core/memory_map.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace emu {

using Bytes = std::vector<std::byte>;
using Extent = std::array<std::uint32_t, 3>;

constexpr std::uint64_t volume(const Extent &extent) {
  return std::uint64_t{extent[0]} * extent[1] * extent[2];
}

struct EngineInfo {
  std::string name;
  std::uint32_t computeUnits = 1;
  std::uint32_t maxGroupSize = 0;
  std::uint32_t localMemoryBytes = 0;
  std::uint32_t maxArgumentBytes = 0;
  std::uint64_t memoryBytes = 0;
  std::vector<std::uint32_t> subGroupSizes;
  std::uint64_t pageBytes = 64 << 10;      ///< Of virtual memory.
  std::uint64_t virtualBytes = 4ULL << 40; ///< For all reservations together.
};

enum class ParameterKind : std::uint8_t { Value, Pointer, Local, Image, Sampler };

struct Parameter {
  ParameterKind kind = ParameterKind::Value;
  std::uint32_t size = 0; ///< The exact size of a value; 8 for a pointer or a handle.
};

/// A pointer in a kernel's arguments, with its name in the source.
struct CapturedPointer {
  std::uint32_t parameter = 0, offset = 0;
  std::string name;
};

struct KernelInfo {
  std::string name;
  std::vector<Parameter> parameters;
  Extent requiredGroupSize = {}; ///< Zeros when any size will do.
  std::uint32_t requiredSubGroupSize = 0;
  std::uint32_t subGroupSize = 0;
  std::uint32_t staticLocalBytes = 0;
  bool usesFp64 = false;
  bool usesAtomic64 = false;
  bool hasDebugInfo = false;
  std::vector<CapturedPointer> pointers = {};
};

/// One SPIR-V module, with values for its specialization constants. Each value is read, at its
/// constant's own size, while the program is built.
struct ModuleSource {
  Bytes spirv;
  std::map<std::uint32_t, const void *> constants;
};

/// Carries the build log.
class BuildError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Argument {
  Bytes value;                  ///< For a value or a pointer.
  std::uint64_t localBytes = 0; ///< For local memory.
};

/// The driver's side of a running launch.
class LaunchObserver {
public:
  virtual ~LaunchObserver() = default;
  /// Asked while every unfinished work-item polls memory and changes nothing. True when neither
  /// the host nor another command can ever write memory again, which makes the wait a deadlock.
  /// `progress` is any number that differs if the launch has done anything since it last asked.
  virtual bool nothingElseCanRun(std::uint64_t progress) = 0;

  /// Why this launch's device may not access the object so, if it may not. The message goes on
  /// from "4-byte read ". Takes no lock.
  virtual std::optional<Finding> forbids(const MemoryObject &object, AccessKind kind) const = 0;

  /// Under the check of races, takes what the launch touched, before Program::run() returns.
  virtual void touched(std::unique_ptr<Footprint> footprint) = 0;
};

struct Launch {
  std::size_t kernel = 0; ///< An index into Program::kernels().
  std::vector<Argument> arguments;
  Extent groupSize = {1, 1, 1};
  Extent groupCount = {1, 1, 1};
  Extent globalOffset = {};
  bool cooperative = false;          ///< All its work-groups run at once.
  std::optional<std::uint64_t> seed; ///< Set: one replayable schedule. Unset: all cores.
  std::string fault;                 ///< A kernel fault to plant in this launch, or empty.
  LaunchObserver *observer = nullptr;
};

struct GlobalVariable {
  std::string name; ///< A variable with a host-access name is listed under both names.
  void *address = nullptr;
  std::uint64_t size = 0;
};

class Program {
public:
  virtual ~Program() = default;
  virtual const std::vector<KernelInfo> &kernels() const = 0;
  /// Their addresses suit Engine::copy. They are not USM allocations.
  virtual const std::vector<GlobalVariable> &globals() const = 0;
  /// What a kernel can call the function by, or zero if the program has none of that name.
  virtual std::uint64_t functionAddress(const std::string &) const { return 0; }
  /// Symbols that only linking with another module can supply.
  virtual const std::vector<std::string> &unresolvedImports() const = 0;
  /// The modules, with their specialization constants applied.
  virtual const std::vector<Bytes> &spirv() const = 0;
  /// Runs the kernel to its end. False when it failed; the cause has then been reported.
  virtual bool run(const Launch &launch) = 0;
};

class Engine {
public:
  virtual ~Engine() = default;
  virtual const EngineInfo &info() const = 0;

  /// How many work-groups of this size are sure to run at once.
  virtual std::uint32_t maxCooperativeGroups(std::uint32_t groupItems) const = 0;

  /// Null when memory has run out. Virtual memory is addresses alone. Under checks the host cannot
  /// dereference device memory.
  virtual void *allocate(MemoryKind kind, std::uint64_t size, std::uint64_t alignment) = 0;
  virtual void release(MemoryKind kind, void *address, std::uint64_t size) = 0;
  /// Told of each allocation once it is in the map, before the program has it.
  virtual void allocated(const MemoryObject &) {}
  /// The driver writes memory only through these two. Either side may be USM or plain host memory.
  virtual void copy(void *to, const void *from, std::uint64_t size) = 0;
  virtual void fill(void *to, std::span<const std::byte> pattern, std::uint64_t size) = 0;

  /// Gives a piece of virtual memory the physical memory that it names, or takes that away.
  virtual void map(const MemoryObject &piece) = 0;
  virtual void unmap(const MemoryObject &piece) = 0;
  /// Told of a mapped piece's access mode, whenever that is set.
  virtual void protect(const MemoryObject &) {}
  /// Replaces device USM, margins included, by the bytes of a file that other processes may map.
  virtual void backWithFile(const MemoryObject &, [[maybe_unused]] int file) {
    throw std::runtime_error("this engine shares no memory between processes");
  }

  /// Links the modules into one program. Throws BuildError.
  virtual std::unique_ptr<Program> build(const std::vector<ModuleSource> &modules) = 0;

  /// Where the work-items of each running kernel are, as lines of text.
  virtual std::string describeRunningKernels() = 0;
};

} // namespace emu
