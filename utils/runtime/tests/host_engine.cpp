// An engine whose few kernels are host functions, so that the driver can be tested alone, and
// wholly under sanitizers. Its modules are the texts "kernels", "importer" and "exporter".
#include "core/finding.h"
#include "engines/make_engine.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <set>
#include <thread>

namespace emu {
namespace {

constexpr std::uint64_t deviceBits = 0xffff8000'00000000;

template <typename T = char> T *reachable(const void *pointer) {
  return reinterpret_cast<T *>(reinterpret_cast<std::uint64_t>(pointer) & ~deviceBits);
}

template <typename T> T argument(const Launch &launch, std::size_t index) {
  T value;
  std::memcpy(&value, launch.arguments[index].value.data(), sizeof value);
  return value;
}

enum KernelIndex { AppendDigit, AwaitValue, StoreSeed, ReadBytes, WriteBytes, AddAtomically };

/// The last three kernels only claim to access as many bytes as their value says.
struct ClaimedBytes : Footprint {
  explicit ClaimedBytes(TouchedRange range) : range(range) {}
  std::span<const TouchedRange> ranges() override { return {&range, 1}; }
  FindingAccess accessAt(std::size_t, std::uint64_t address) override {
    return {.what = "a claim", .workItem = {{address - range.begin, 0, 0}}};
  }

  TouchedRange range;
};

class HostProgram : public Program {
public:
  explicit HostProgram(const std::vector<ModuleSource> &sources) {
    const std::vector<Parameter> parameters = {{ParameterKind::Pointer, 8},
                                               {ParameterKind::Value, 4}};
    infos = {{"appendDigit", parameters},
             {"awaitValue", parameters},
             {"storeSeed", parameters},
             {"readBytes", parameters},
             {"writeBytes", parameters},
             {"addAtomically", parameters},
             {"needsMuch", {{ParameterKind::Local, 0}}, {2, 1, 1}, 0, 0, 0, true}};
    std::vector<std::string> texts;
    for (const ModuleSource &source : sources) {
      modules.push_back(source.spirv);
      const auto &text = texts.emplace_back(reinterpret_cast<const char *>(source.spirv.data()),
                                            source.spirv.size());
      if (text != "kernels" && text != "importer" && text != "exporter")
        throw BuildError("not a module of the test engine");
      if (source.constants.contains(7))
        std::memcpy(&constant, source.constants.at(7), sizeof constant);
    }
    if (std::ranges::count(texts, "importer") > std::ranges::count(texts, "exporter"))
      imports = {"helper"};
    variables = {{"constant", reinterpret_cast<void *>(std::uint64_t(&constant) | deviceBits), 4}};
  }

  const std::vector<KernelInfo> &kernels() const override { return infos; }
  const std::vector<GlobalVariable> &globals() const override { return variables; }
  const std::vector<std::string> &unresolvedImports() const override { return imports; }
  const std::vector<Bytes> &spirv() const override { return modules; }

  bool run(const Launch &launch) override {
    if (launch.kernel > AddAtomically)
      return true;
    if (launch.kernel >= ReadBytes)
      return claim(launch);
    const std::atomic_ref target(*reachable<std::uint64_t>(argument<void *>(launch, 0)));
    const auto value = argument<std::uint32_t>(launch, 1);
    if (launch.kernel == AppendDigit)
      target = target * 10 + value;
    if (launch.kernel == StoreSeed)
      target = launch.seed.value_or(0);
    while (launch.kernel == AwaitValue && target != value) {
      if (launch.observer->nothingElseCanRun(0)) {
        report({FindingKind::Deadlock, "awaitValue polls for ever"});
        return false;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
  }

private:
  static bool claim(const Launch &launch) {
    const auto begin = argument<std::uint64_t>(launch, 0);
    const AccessKind kind = launch.kernel == ReadBytes    ? AccessKind::Read
                            : launch.kernel == WriteBytes ? AccessKind::Write
                                                          : AccessKind::AtomicWrite;
    if (const auto finding = launch.observer->forbids(findMemoryObject(begin).value(), kind))
      report(*finding);
    launch.observer->touched(std::make_unique<ClaimedBytes>(
        TouchedRange{begin, begin + argument<std::uint32_t>(launch, 1), kind}));
    return true;
  }

  std::vector<KernelInfo> infos;
  std::vector<GlobalVariable> variables;
  std::vector<std::string> imports;
  std::vector<Bytes> modules;
  std::uint32_t constant = 0;
};

class HostEngine : public Engine {
public:
  const EngineInfo &info() const override { return facts; }

  std::uint32_t maxCooperativeGroups(std::uint32_t) const override { return 4; }
  // Its virtual memory is addresses alone, which is all that its kernels claim.
  void map(const MemoryObject &) override {}
  void unmap(const MemoryObject &) override {}

  void *allocate(MemoryKind kind, std::uint64_t size, std::uint64_t alignment) override {
    if (kind == MemoryKind::Virtual)
      return reinterpret_cast<void *>(deviceBits + (1ULL << 45));
    void *memory = nullptr;
    if (posix_memalign(&memory, alignment, size) != 0)
      return nullptr;
    allocated.insert(memory);
    return reinterpret_cast<void *>(std::uint64_t(memory) |
                                    (kind == MemoryKind::Device ? deviceBits : 0));
  }
  void release(MemoryKind, void *address, std::uint64_t) override {
    std::free(allocated.extract(reachable(address)).value());
  }
  void copy(void *to, const void *from, std::uint64_t size) override {
    std::memmove(reachable(to), reachable(from), size);
  }
  void fill(void *to, std::span<const std::byte> pattern, std::uint64_t size) override {
    for (std::uint64_t i = 0; i < size; ++i)
      reachable<std::byte>(to)[i] = pattern[i % pattern.size()];
  }
  std::unique_ptr<Program> build(const std::vector<ModuleSource> &modules) override {
    return std::make_unique<HostProgram>(modules);
  }
  std::string describeRunningKernels() override { return "  the test engine's work-items\n"; }

private:
  std::set<void *> allocated; ///< Untagged, for LeakSanitizer to find.
  const EngineInfo facts = {"test engine", 2, 1024, 128 << 10, 2048, 1ULL << 33, {8, 16, 32}};
};

} // namespace

std::unique_ptr<Engine> makeEngine() { return std::make_unique<HostEngine>(); }

} // namespace emu
