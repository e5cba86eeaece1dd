#include "compiler/protocol.h"

#include <nlohmann/json.hpp>

#include <cstring>

namespace emu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variant, target, fault, checks, checkIds, seeded, optimised,
                                   widened, rowSubGroups, fullSubGroups, deviceArguments,
                                   debuggable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, moduleSizes, kernel, variant)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Span, offset, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Relocation, at, target)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, names, span, initialBytes, sourceName)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, kind, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CapturedPointer, parameter, offset, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelInfo, name, hasDebugInfo, pointers, parameters,
                                   requiredGroupSize, requiredSubGroupSize, subGroupSize,
                                   staticLocalBytes, usesFp64, usesAtomic64)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModuleDescription, unsupported, kernels, variables, relocations,
                                   variableBytes, unresolvedImports, functions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceFrame, function, file, line, column, isLibrary)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, kind, line, frames, variable, bytes, alignment, promise,
                                   privateBytes, scope, updates)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelCode, unsupported, sites, localVariables, localNames,
                                   debugObject, lateStops, localBytes, subGroupSize, esimd,
                                   hasRootBarrier, stackBytes, reconverges, needsPrintLog, width,
                                   frameBytes, pauses, polls, checkFacts, entry, imports)

namespace {

/// Both sizes come first, so that a message cut short is noticed.
struct Sizes {
  std::uint64_t header;
  std::uint64_t payload;
};

} // namespace

template <typename Header> std::string encode(const Header &header, std::string_view payload) {
  std::string bytes(sizeof(Sizes), '\0');
  nlohmann::json::to_msgpack(header, bytes);
  const Sizes sizes{bytes.size() - sizeof(Sizes), payload.size()};
  std::memcpy(bytes.data(), &sizes, sizeof sizes);
  return bytes.append(payload);
}

template <typename Header> Message<Header> decode(std::string_view bytes) {
  Sizes sizes{};
  bytes.copy(reinterpret_cast<char *>(&sizes), sizeof sizes);
  if (bytes.size() != sizeof sizes + sizes.header + sizes.payload)
    throw std::runtime_error("the message is incomplete");
  bytes.remove_prefix(sizeof sizes);
  return {nlohmann::json::from_msgpack(bytes.substr(0, sizes.header)).get<Header>(),
          std::string(bytes.substr(sizes.header))};
}

template std::string encode(const Request &, std::string_view);
template std::string encode(const ModuleDescription &, std::string_view);
template std::string encode(const KernelCode &, std::string_view);
template Message<Request> decode(std::string_view);
template Message<ModuleDescription> decode(std::string_view);
template Message<KernelCode> decode(std::string_view);

} // namespace emu
