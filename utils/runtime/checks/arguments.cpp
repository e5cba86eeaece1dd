#include "checks/arguments.h"

#include "core/reporting.h"

#include <fmt/format.h>

#include <algorithm>

namespace emu {
namespace {

[[noreturn]] void refuseFor(const Kernel &kernel, FindingKind kind, ze_result_t result,
                            const std::string &message) {
  refuse(result, {kind, message, kernel.info().name});
}

void checkAspects(const Kernel &kernel) {
  const DriverShape &device = kernel.device->shape;
  const char *missing = kernel.info().usesFp64 && !device.fp64           ? "fp64"
                        : kernel.info().usesAtomic64 && !device.atomic64 ? "64-bit atomics"
                                                                         : nullptr;
  if (missing)
    refuseFor(kernel, FindingKind::Unsupported, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
              fmt::format("the kernel uses {}, which this device lacks", missing));
}

} // namespace

void checkArgument(const Kernel &kernel, std::uint32_t index, std::size_t size, const void *value) {
  const std::vector<Parameter> &parameters = kernel.info().parameters;
  const auto refuseArgument = [&](ze_result_t result, const std::string &what) {
    refuseFor(kernel, FindingKind::KernelArgument, result,
              fmt::format("argument {} {}", index, what));
  };
  if (index >= parameters.size())
    refuseArgument(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
                   fmt::format("does not exist: the kernel has {}", parameters.size()));
  const Parameter &parameter = parameters[index];
  if (parameter.kind == ParameterKind::Local) {
    if (value)
      refuseArgument(ZE_RESULT_ERROR_INVALID_ARGUMENT,
                     "is local memory, which takes a size and no value");
  } else if (size != parameter.size) {
    refuseArgument(
        ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
        fmt::format("is given {} bytes, but its parameter has {}", size, parameter.size));
  }
}

void checkLaunch(const Kernel &kernel, const EngineInfo &engine) {
  checkAspects(kernel);
  const auto &isSet = kernel.argumentIsSet;
  if (const auto unset = std::find(isSet.begin(), isSet.end(), false); unset != isSet.end())
    refuseFor(kernel, FindingKind::KernelArgument, ZE_RESULT_ERROR_INVALID_ARGUMENT,
              fmt::format("argument {} was never set", unset - isSet.begin()));

  // No finding: this is an error that a correct program may provoke and catch.
  std::uint64_t localBytes = kernel.info().staticLocalBytes;
  for (const Argument &argument : kernel.next.arguments)
    localBytes += std::min<std::uint64_t>(argument.localBytes, UINT32_MAX);
  require(localBytes <= engine.localMemoryBytes, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
}

} // namespace emu
