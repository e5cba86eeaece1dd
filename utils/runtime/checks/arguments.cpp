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
    refuseFor(kernel, FindingKind::DeviceLimit, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
              fmt::format("the kernel uses {}, which this device lacks", missing));
}

void checkLimits(const Kernel &kernel, const EngineInfo &device) {
  const KernelInfo &info = kernel.info();
  const auto requireWithin = [&](std::uint64_t bytes, std::uint64_t limit, const char *what,
                                 ze_result_t result) {
    if (bytes > limit)
      refuseFor(kernel, FindingKind::DeviceLimit, result,
                fmt::format("the launch needs {} bytes of {}, and the device has {}", bytes, what,
                            limit));
  };
  std::uint64_t localBytes = info.staticLocalBytes, argumentBytes = 0;
  for (const Argument &argument : kernel.next.arguments) {
    localBytes += std::min<std::uint64_t>(argument.localBytes, UINT32_MAX);
    argumentBytes += argument.value.size();
  }
  requireWithin(localBytes, device.localMemoryBytes, "local memory",
                ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
  requireWithin(argumentBytes, device.maxArgumentBytes, "arguments",
                ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE);
  // ESIMD kernels ask for sub-groups of 1, which every card takes.
  if (info.subGroupSize >= defaultGpu.leastSubGroupSize &&
      info.subGroupSize < kernel.device->shape.gpu->leastSubGroupSize)
    refuseFor(kernel, FindingKind::DeviceLimit, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
              fmt::format("the kernel needs sub-groups of {}, which this device lacks",
                          info.subGroupSize));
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

void checkLaunch(const Kernel &kernel, const EngineInfo &device) {
  checkAspects(kernel);
  const auto &isSet = kernel.argumentIsSet;
  if (const auto unset = std::find(isSet.begin(), isSet.end(), false); unset != isSet.end())
    refuseFor(kernel, FindingKind::KernelArgument, ZE_RESULT_ERROR_INVALID_ARGUMENT,
              fmt::format("argument {} was never set", unset - isSet.begin()));

  checkLimits(kernel, device);
}

void checkCooperativeLaunch(const Kernel &kernel, const Launch &launch, const Engine &engine) {
  const std::uint32_t most = engine.maxCooperativeGroups(volume(launch.groupSize));
  if (std::ranges::max(launch.groupCount) > most || volume(launch.groupCount) > most)
    refuseFor(kernel, FindingKind::DeviceLimit, ZE_RESULT_ERROR_INVALID_ARGUMENT,
              fmt::format("the cooperative launch has {} work-groups, and only {} can run at once",
                          volume(launch.groupCount), most));
}

} // namespace emu
