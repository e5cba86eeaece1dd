// The emulator's memory and identity.
#include "core/debugger.h"
#include "engines/common/fill.h"
#include "engines/cpu/address.h"
#include "engines/cpu/cpu_program.h"
#include "engines/cpu/debugged_memory.h"
#include "engines/cpu/pages.h"
#include "engines/engines.h"

#include <cstring>
#include <unistd.h>

namespace emu {
namespace {

/// Copies and fills are shared out in pieces of about this size.
constexpr std::uint64_t pieceBytes = 1 << 20;

/// Device USM has pages of its own, which a file can take the place of.
std::uint64_t roomFor(MemoryKind kind, std::uint64_t size) {
  return kind == MemoryKind::Device ? alignUp(size, hostPageBytes) : size;
}

class CpuEngine final : public Engine {
public:
  explicit CpuEngine(const Checks &checks) : machine{checks} {
    facts = {.name = "CPU emulator",
             .computeUnits = machine.pool.size(),
             .maxGroupSize = maxGroupSize,
             .localMemoryBytes = maxLocalBytes,
             .maxArgumentBytes = maxArgumentBytes,
             .memoryBytes =
                 static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)),
             .subGroupSizes = {8, 16, 32}};
  }

  const EngineInfo &info() const override { return facts; }

  /// Far fewer than a large card's, since programs size their work by it.
  std::uint32_t maxCooperativeGroups(std::uint32_t groupItems) const override {
    return std::clamp((1U << 13) / groupItems, 32U, 256U);
  }

  void *allocate(MemoryKind kind, std::uint64_t size, std::uint64_t alignment) override {
    if (kind == MemoryKind::Device && machine.checks.any() && debugsKernels())
      return size > facts.memoryBytes ? nullptr : allocateDebuggedMemory(size, alignment);
    const std::byte *memory = allocateOnHost(kind, size, alignment);
    const bool hidden =
        memory && machine.checks.any() && kind != MemoryKind::Host && kind != MemoryKind::Shared;
    return reinterpret_cast<void *>(addressOf(memory) | (hidden ? deviceTag : 0));
  }

  void release(MemoryKind kind, void *address, std::uint64_t size) override {
    std::byte *memory = reachable(addressOf(address));
    if (releaseDebuggedMemory(memory, size))
      return;
    if (const std::lock_guard lock(machine.mutex); backedByFiles.erase(memory))
      clearPages(memory, roomFor(kind, size), true);
    (kind == MemoryKind::Physical ? unmapPages : releasePages)(memory, roomFor(kind, size));
  }

  void map(const MemoryObject &piece) override {
    aliasPages(reachable(piece.begin), piece.size, reachable(piece.physical));
    tell(&KernelCheck::mapped, piece, true);
  }

  void unmap(const MemoryObject &piece) override {
    // A kernel that is still running may have passed its check, and must not crash.
    clearPages(reachable(piece.begin), piece.size, machine.checks.memory);
    tell(&KernelCheck::mapped, piece, false);
  }

  void backWithFile(const MemoryObject &object, int file) override {
    const DeviceMemoryAccess access;
    const std::uint64_t offset = object.begin % hostPageBytes;
    mapFileOverPages(reachable(object.begin - offset), offset + object.size, file);
    // No check sees what another process writes.
    tell(&KernelCheck::written, object.begin, std::nullopt, object.size);
    const std::lock_guard lock(machine.mutex);
    backedByFiles.insert(reachable(object.paddedBegin));
  }

  void allocated(const MemoryObject &object) override { tell(&KernelCheck::allocated, object); }

  void copy(void *to, const void *from, std::uint64_t size) override {
    std::byte *target = reachable(addressOf(to));
    const std::byte *source = reachable(addressOf(from));
    const bool overlap = target < source + size && source < target + size;
    inPieces(size, overlap ? size : pieceBytes, [&](std::uint64_t offset, std::uint64_t bytes) {
      std::memmove(target + offset, source + offset, bytes);
    });
    tell(&KernelCheck::written, addressOf(to), addressOf(from), size);
  }

  void fill(void *to, std::span<const std::byte> pattern, std::uint64_t size) override {
    const std::uint64_t piece = alignUp(pieceBytes, pattern.size());
    inPieces(size, piece, [&](std::uint64_t offset, std::uint64_t bytes) {
      std::byte *target = reachable(addressOf(to)) + offset;
      if (pattern.size() == 1)
        std::memset(target, static_cast<int>(pattern[0]), bytes);
      else
        fillByDoubling(target, pattern, bytes, std::memcpy);
    });
    tell(&KernelCheck::written, addressOf(to), std::nullopt, size);
  }

  std::unique_ptr<Program> build(const std::vector<ModuleSource> &modules) override {
    return std::make_unique<CpuProgram>(*this, machine, modules);
  }

  std::string describeRunningKernels() override {
    const std::lock_guard lock(machine.mutex);
    std::string text;
    for (Execution *execution : machine.running)
      text += execution->describe();
    return text;
  }

private:
  std::byte *allocateOnHost(MemoryKind kind, std::uint64_t size, std::uint64_t alignment) const {
    if (kind == MemoryKind::Virtual)
      return reservePages(size, alignment);
    if (size > facts.memoryBytes)
      return nullptr;
    return kind == MemoryKind::Physical
               ? allocateAliasablePages(size)
               : allocatePages(roomFor(kind, size), roomFor(kind, alignment));
  }

  void tell(auto KernelCheck::*event, const auto &...details) const {
    const DeviceMemoryAccess access;
    for (const KernelCheck *check : kernelChecks())
      if (machine.checks.*check->family && check->*event)
        (check->*event)(details...);
  }

  template <typename Work> void inPieces(std::uint64_t size, std::uint64_t piece, Work work) {
    if (size == 0)
      return;
    const DeviceMemoryAccess access;
    std::atomic<std::uint64_t> next = 0;
    machine.pool.share(size / piece, [&] {
      for (std::uint64_t at = next.fetch_add(piece); at < size; at = next.fetch_add(piece))
        work(at, std::min(piece, size - at));
    });
  }

  CpuMachine machine;
  EngineInfo facts;
  std::set<std::byte *> backedByFiles;
};

} // namespace

std::unique_ptr<Engine> makeCpuEngine(const Checks &checks) {
  return std::make_unique<CpuEngine>(checks);
}

} // namespace emu
