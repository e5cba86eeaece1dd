// An NVIDIA GPU's memory and identity. Host and shared USM are pinned host memory that the GPU
// maps.
#include "compiler/abi.h"
#include "core/fresh_byte.h"
#include "engines/common/fill.h"
#include "engines/cuda/cuda_program.h"
#include "engines/cuda/gpu_pages.h"
#include "engines/engines.h"

#include <array>

namespace emu {
namespace {

constexpr int processorCountAttribute = 16; // CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT
constexpr int generationAttribute = 75;     // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
constexpr int sharedBytesAttribute = 97;    // CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN
constexpr int oldestGeneration = 7;
constexpr std::uint64_t givenAlignment = 256;
/// Of shared memory, for the gaps between variables and for group functions.
constexpr std::uint32_t reservedSharedBytes = 24 * 1024;

class CudaEngine final : public Engine {
public:
  explicit CudaEngine(bool fillsNewMemory) : fillsNewMemory(fillsNewMemory) {
    std::array<char, 256> name{};
    gpu.require("cuDeviceGetName", name.data(), int{name.size()}, gpu.device);
    if (gpu.attribute(generationAttribute) < oldestGeneration)
      throw std::runtime_error(std::string(name.data()) + " is older than compute capability 7.0");
    facts = {.name = name.data(),
             .computeUnits = static_cast<std::uint32_t>(gpu.attribute(processorCountAttribute)),
             .maxGroupSize = maxGroupSize,
             .localMemoryBytes =
                 std::min(maxLocalBytes, gpu.attribute(sharedBytesAttribute) - reservedSharedBytes),
             .maxArgumentBytes = maxArgumentBytes,
             .subGroupSizes = {8, 16, 32},
             .pageBytes = pages.pageBytes(),
             .virtualBytes = 1ULL << 40};
    gpu.require("cuDeviceTotalMem_v2", &facts.memoryBytes, gpu.device);
    gpu.require("cuMemHostAlloc", &machine.assertion, sizeof(AssertionSlot), Gpu::mappedHostMemory);
    *machine.assertion = {};
  }

  const EngineInfo &info() const override { return facts; }

  /// Each multiprocessor has room for one of any kernel that can be launched at all.
  std::uint32_t maxCooperativeGroups(std::uint32_t) const override { return facts.computeUnits; }

  void *allocate(MemoryKind kind, std::uint64_t size, std::uint64_t alignment) override {
    if (kind == MemoryKind::Virtual)
      return reinterpret_cast<void *>(pages.reserve(size));
    if (size > facts.memoryBytes)
      return nullptr;
    void *address = kind == MemoryKind::Physical ? reinterpret_cast<void *>(pages.allocate(size))
                                                 : allocateUsm(kind, size, alignment);
    if (const std::array fresh = {std::byte{freshByte}}; address && fillsNewMemory)
      fill(address, fresh, size);
    return address;
  }

  void release(MemoryKind kind, void *address, std::uint64_t size) override {
    if (kind == MemoryKind::Physical)
      return pages.release(reinterpret_cast<std::uint64_t>(address), size);
    std::unique_lock lock(machine.mutex);
    const std::uint64_t start = starts.extract(address).mapped();
    lock.unlock();
    gpu.call(kind == MemoryKind::Device ? "cuMemFree_v2" : "cuMemFreeHost", start);
  }

  void map(const MemoryObject &piece) override {
    pages.map(piece.begin, piece.size, piece.physical);
  }
  void unmap(const MemoryObject &piece) override { pages.unmap(piece.begin, piece.size); }
  void protect(const MemoryObject &piece) override { pages.protect(piece); }

  void copy(void *to, const void *from, std::uint64_t size) override { gpu.copy(to, from, size); }

  void fill(void *to, std::span<const std::byte> pattern, std::uint64_t size) override {
    fillByDoubling(static_cast<std::byte *>(to), pattern, size,
                   [&](void *target, const void *source, std::uint64_t bytes) {
                     copy(target, source, bytes);
                   });
  }

  std::unique_ptr<Program> build(const std::vector<ModuleSource> &modules) override {
    return std::make_unique<CudaProgram>(*this, machine, modules);
  }

  std::string describeRunningKernels() override {
    const std::lock_guard lock(machine.mutex);
    std::string text;
    for (const std::string &name : machine.running)
      text += "kernel " + name + ": running on the GPU\n";
    return text;
  }

private:
  void *allocateUsm(MemoryKind kind, std::uint64_t size, std::uint64_t alignment) {
    const std::uint64_t padded = size + (alignment > givenAlignment ? alignment : 0);
    std::uint64_t start = 0;
    if (kind == MemoryKind::Device
            ? gpu.call("cuMemAlloc_v2", &start, padded)
            : gpu.call("cuMemHostAlloc", &start, padded, Gpu::mappedHostMemory))
      return nullptr;
    void *address = reinterpret_cast<void *>(alignUp(start, std::max(alignment, givenAlignment)));
    const std::lock_guard lock(machine.mutex);
    starts[address] = start;
    return address;
  }

  const bool fillsNewMemory;
  CudaMachine machine;
  const Gpu &gpu = machine.gpu;
  GpuPages pages{gpu};
  EngineInfo facts;
  /// What CUDA returned, by the aligned address that was handed out.
  std::map<void *, std::uint64_t> starts;
};

} // namespace

std::unique_ptr<Engine> makeCudaEngine(const Checks &checks) {
  return std::make_unique<CudaEngine>(checks.uninitialised);
}

} // namespace emu
