// The part of a program that is the same on every engine: what it holds, and its compiled kernels.
#pragma once

#include "compiler/protocol.h"
#include "core/engine.h"

#include <optional>

namespace emu {

/// A launch's arguments, laid out for one compiled kernel.
struct PackedArguments {
  Bytes block;
  std::vector<Span> localObjects; ///< The kernel's own variables, then its local arguments.
  std::uint32_t localBytes = 0;
};

class CompiledProgram : public Program {
public:
  /// Throws BuildError.
  CompiledProgram(Engine &engine, const std::vector<ModuleSource> &sources);
  ~CompiledProgram() override;

  const std::vector<KernelInfo> &kernels() const override { return module.header.kernels; }
  const std::vector<GlobalVariable> &globals() const override { return namedVariables; }
  const std::vector<std::string> &unresolvedImports() const override {
    return module.header.unresolvedImports;
  }
  std::uint64_t functionAddress(const std::string &name) const override;
  const std::vector<Bytes> &spirv() const override { return modules; }

  const std::vector<Variable> &variables() const { return module.header.variables; }
  std::uint64_t variablesAddress() const { return reinterpret_cast<std::uint64_t>(variableMemory); }
  /// `rootArrivals` is a zero that the kernel can reach, if it has a root barrier.
  /// The string literal at an address. It is taken from the module, since a GPU's memory cannot be
  /// read once a kernel has trapped.
  const char *constantText(std::uint64_t address) const;
  PackedArguments pack(const Launch &launch, const KernelCode &code,
                       const void *rootArrivals) const;

protected:
  /// From the cache or the compiler. A kernel that cannot be compiled has `unsupported` set.
  Message<KernelCode> compile(std::size_t kernel, const Variant &variant) const;
  bool isCached(std::size_t kernel, const Variant &variant) const;
  /// False, after a finding, for a kernel that could not be compiled.
  bool isRunnable(std::size_t kernel, const KernelCode &code) const;
  /// False, after a finding, if a launch that has ended should not have reached a root barrier.
  bool usedRootBarrierRightly(const Launch &launch, std::uint64_t rootArrivals) const;

private:
  void placeVariables();
  std::string keyOf(const Request &request) const;

  Engine &engine;
  std::vector<Bytes> modules;
  std::string moduleKey;
  Message<ModuleDescription> module;
  std::byte *variableMemory = nullptr;
  std::vector<GlobalVariable> namedVariables;
};

} // namespace emu
