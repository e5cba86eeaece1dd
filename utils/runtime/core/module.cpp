#include "core/module.h"

#include "core/lock.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace emu {
namespace {

constexpr std::string_view nativeMagic = "SYCLEMU1";

void appendNumber(Bytes &bytes, std::uint64_t number) {
  const auto raw = std::as_bytes(std::span(&number, 1));
  bytes.insert(bytes.end(), raw.begin(), raw.end());
}

std::span<const std::byte> take(std::span<const std::byte> &rest, std::uint64_t size) {
  if (size > rest.size())
    throw BuildError("the native binary is cut short");
  return std::exchange(rest, rest.subspan(size)).first(size);
}

std::uint64_t takeNumber(std::span<const std::byte> &rest) {
  std::uint64_t number = 0;
  std::memcpy(&number, take(rest, sizeof number).data(), sizeof number);
  return number;
}

} // namespace

Bytes packNativeBinary(const Program &program) {
  const auto magic = std::as_bytes(std::span(nativeMagic));
  Bytes binary(magic.begin(), magic.end());
  appendNumber(binary, program.spirv().size());
  for (const Bytes &module : program.spirv()) {
    appendNumber(binary, module.size());
    binary.insert(binary.end(), module.begin(), module.end());
  }
  return binary;
}

std::vector<ModuleSource> unpackNativeBinary(std::span<const std::byte> binary) {
  if (binary.size() < nativeMagic.size() ||
      !std::ranges::equal(take(binary, nativeMagic.size()), std::as_bytes(std::span(nativeMagic))))
    throw BuildError("the binary was compiled ahead of time for another device; "
                     "sycl-emu needs SPIR-V (-fsycl-targets=spir64)");
  std::vector<ModuleSource> sources;
  for (std::uint64_t count = takeNumber(binary); count > 0; --count) {
    const auto module = take(binary, takeNumber(binary));
    sources.push_back({Bytes(module.begin(), module.end()), {}});
  }
  return sources;
}

std::shared_ptr<Program> buildProgram(Engine &engine, const std::vector<ModuleSource> &sources,
                                      const Object &context) {
  const Unlocked unlocked;
  std::unique_ptr<Program> program = engine.build(sources);
  std::vector<MemoryObject> variables;
  for (const GlobalVariable &global : program->globals())
    if (const auto begin = reinterpret_cast<std::uint64_t>(global.address);
        global.size > 0 && !findMemoryObject(begin))
      variables.push_back(addMemoryObject({.begin = begin,
                                           .size = global.size,
                                           .kind = MemoryKind::Global,
                                           .context = context.id,
                                           .paddedBegin = begin,
                                           .paddedSize = global.size}));
  return {program.release(), [variables = std::move(variables)](const Program *ended) {
            std::ranges::for_each(variables, removeMemoryObject);
            delete ended;
          }};
}

void link(Engine &engine, const std::vector<std::shared_ptr<Module>> &modules) {
  const auto imports = [](const auto &module) {
    return !module->program->unresolvedImports().empty();
  };
  if (std::ranges::none_of(modules, imports))
    return;
  std::vector<ModuleSource> sources;
  for (const auto &module : modules)
    for (const Bytes &spirv : module->built->spirv())
      sources.push_back({spirv, {}});
  const auto linked = buildProgram(engine, sources, *modules.front()->owner);
  if (!linked->unresolvedImports().empty())
    throw BuildError(
        fmt::format("unresolved symbols: {}", fmt::join(linked->unresolvedImports(), ", ")));
  // A module whose kernels exist already keeps the globals that those kernels use.
  for (const auto &module : modules)
    if (imports(module) || module->children == 0)
      module->program = linked;
}

Extent suggestGroupSize(const KernelInfo &kernel, const EngineInfo &engine, const Extent &range) {
  if (kernel.requiredGroupSize[0] != 0)
    return kernel.requiredGroupSize;
  constexpr std::uint32_t convenientSize = 256;
  std::uint32_t room = std::min(convenientSize, engine.maxGroupSize);
  Extent size = {};
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    size[axis] = std::clamp(range[axis], 1U, room);
    while (range[axis] % size[axis] != 0)
      --size[axis];
    room /= size[axis];
  }
  return size;
}

} // namespace emu
