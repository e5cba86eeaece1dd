#include "engines/common/compiled_program.h"

#include "compiler/abi.h"
#include "core/finding.h"
#include "engines/common/cache.h"
#include "engines/common/compiler_client.h"
#include "engines/common/specialize.h"
#include "engines/common/tool_identity.h"

#include <cstring>

namespace emu {
namespace {

constexpr std::uint64_t variableAlignment = 4096;

/// The compiler's answer, which is cached under `key`. Throws BuildError with its log.
template <typename Header>
Message<Header> ask(const std::string &key, const Request &request, std::string_view payload) {
  if (const std::optional<std::string> cached = Cache::standard().find(key))
    return decode<Header>(*cached);
  const std::string answer = askCompiler(encode(request, payload));
  Cache::standard().store(key, answer);
  return decode<Header>(answer);
}

} // namespace

CompiledProgram::CompiledProgram(Engine &engine, const std::vector<ModuleSource> &sources)
    : engine(engine) {
  Request request;
  std::string joined;
  for (const ModuleSource &source : sources) {
    const Bytes &spirv = modules.emplace_back(specialize(source));
    request.moduleSizes.push_back(spirv.size());
    joined.append(reinterpret_cast<const char *>(spirv.data()), spirv.size());
  }
  moduleKey = contentHash(joined) + toolIdentity(compilerTools(), Cache::standard());
  module = ask<ModuleDescription>(keyOf(request), request, joined);
  if (!module.header.unsupported.empty()) {
    report({FindingKind::Unsupported, module.header.unsupported});
    throw BuildError(module.header.unsupported);
  }
  placeVariables();
}

CompiledProgram::~CompiledProgram() {
  if (variableMemory)
    engine.release(MemoryKind::Device, variableMemory, module.header.variableBytes);
}

std::string CompiledProgram::keyOf(const Request &request) const {
  return contentHash(encode(request, moduleKey));
}

void CompiledProgram::placeVariables() {
  const std::uint64_t size = module.header.variableBytes;
  if (size == 0)
    return;
  variableMemory =
      static_cast<std::byte *>(engine.allocate(MemoryKind::Device, size, variableAlignment));
  if (!variableMemory)
    throw BuildError("no memory for " + std::to_string(size) + " bytes of global variables");
  engine.fill(variableMemory, std::array{std::byte{0}}, size);
  for (const Variable &variable : variables()) {
    std::byte *address = variableMemory + variable.span.offset;
    if (!variable.initialBytes.empty())
      engine.copy(address, variable.initialBytes.data(), variable.initialBytes.size());
    for (const std::string &name : variable.names)
      namedVariables.push_back({name, address, variable.span.size});
    // Another program's kernel may be handed a pointer to it, and has to find it in the map.
    if (variable.names.empty())
      namedVariables.push_back({"", address, variable.span.size});
  }
  for (const Relocation &relocation : module.header.relocations) {
    const std::byte *target = variableMemory + relocation.target;
    engine.copy(variableMemory + relocation.at, &target, sizeof target);
  }
}

std::uint64_t CompiledProgram::functionAddress(const std::string &name) const {
  const auto found = module.header.functions.find(name);
  return found == module.header.functions.end() ? 0 : found->second;
}

const char *CompiledProgram::constantText(std::uint64_t address) const {
  for (const Variable &variable : variables())
    if (const std::uint64_t at = address - variablesAddress() - variable.span.offset;
        at < variable.initialBytes.size())
      return &variable.initialBytes[at];
  return "";
}

Message<KernelCode> CompiledProgram::compile(std::size_t kernel, const Variant &variant) const {
  const Request request{.kernel = kernels()[kernel].name, .variant = variant};
  try {
    return ask<KernelCode>(keyOf(request), request, module.payload);
  } catch (const std::exception &error) {
    Message<KernelCode> failure;
    failure.header.unsupported = std::string("the kernel did not compile: ") + error.what();
    return failure;
  }
}

bool CompiledProgram::isCached(std::size_t kernel, const Variant &variant) const {
  const Request request{.kernel = kernels()[kernel].name, .variant = variant};
  return Cache::standard().find(keyOf(request)).has_value();
}

bool CompiledProgram::isRunnable(std::size_t kernel, const KernelCode &code) const {
  if (!code.unsupported.empty())
    report({FindingKind::Unsupported, code.unsupported, kernels()[kernel].name});
  return code.unsupported.empty();
}

bool CompiledProgram::usedRootBarrierRightly(const Launch &launch,
                                             std::uint64_t rootArrivals) const {
  if (rootArrivals == 0 || launch.cooperative || volume(launch.groupCount) == 1)
    return true;
  report({FindingKind::BarrierDivergence,
          "a barrier of the root group in a launch that is not cooperative: its work-groups need "
          "not run at once without the property use_root_sync",
          kernels()[launch.kernel].name});
  return false;
}

PackedArguments CompiledProgram::pack(const Launch &launch, const KernelCode &code,
                                      const void *rootArrivals) const {
  const std::vector<Parameter> &parameters = kernels()[launch.kernel].parameters;
  const std::vector<std::uint32_t> offsets = argumentOffsets(parameters);
  PackedArguments packed{Bytes(offsets.back()), code.localVariables, code.localBytes};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Argument &argument = launch.arguments[i];
    std::byte *slot = &packed.block[offsets[i]];
    if (parameters[i].kind != ParameterKind::Local) {
      std::copy_n(argument.value.begin(),
                  std::min<std::size_t>(argument.value.size(), parameters[i].size), slot);
      continue;
    }
    const std::uint64_t offset = alignUp(packed.localBytes, variableGap);
    std::memcpy(slot, &offset, sizeof offset);
    packed.localObjects.push_back({offset, argument.localBytes});
    packed.localBytes = offset + argument.localBytes + variableGap;
  }
  LaunchHeader header{};
  header.variables = variablesAddress();
  header.rootArrivals = reinterpret_cast<std::uint64_t>(rootArrivals);
  // In any other launch the barrier lets everyone through, so that the launch ends.
  header.rootGroups = launch.cooperative ? volume(launch.groupCount) : 1;
  header.localBytes = packed.localBytes;
  std::ranges::copy(launch.groupSize, header.groupSize);
  std::ranges::copy(launch.groupCount, header.groupCount);
  std::ranges::copy(launch.globalOffset, header.globalOffset);
  std::memcpy(packed.block.data(), &header, sizeof header);
  return packed;
}

} // namespace emu
