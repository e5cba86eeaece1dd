#include "engines/cuda/cuda_program.h"

#include "core/demangle.h"
#include "core/finding.h"
#include "engines/common/assertion.h"
#include "engines/cuda/print_log.h"

#include <fmt/format.h>

#include <array>

namespace emu {
namespace {

constexpr int errorLogOption = 5;         // CU_JIT_ERROR_LOG_BUFFER
constexpr int errorLogSizeOption = 6;     // CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES
constexpr int maxSharedBytesProperty = 8; // CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
constexpr std::uint64_t maxGroups = (1U << 31) - 1;

} // namespace

CudaProgram::~CudaProgram() {
  for (const auto &[key, kernel] : loaded)
    if (kernel.module)
      machine.gpu.call("cuModuleUnload", kernel.module);
}

const CudaProgram::Loaded &CudaProgram::load(const Launch &launch) {
  const std::lock_guard lock(mutex);
  const auto [entry, isNew] = loaded.try_emplace({launch.kernel, launch.fault});
  Loaded &kernel = entry->second;
  if (!isNew)
    return kernel;
  const Message<KernelCode> ptx = compile(launch.kernel, {std::string(ptxTarget), launch.fault});
  kernel.code = ptx.header;
  if (!kernel.code.unsupported.empty())
    return kernel;

  const Gpu &gpu = machine.gpu;
  std::array<char, 2048> log{};
  std::array options{errorLogOption, errorLogSizeOption};
  std::array<void *, 2> values{log.data(), reinterpret_cast<void *>(log.size() - 1)};
  const Gpu::Status status = gpu.call("cuModuleLoadDataEx", &kernel.module, ptx.payload.c_str(),
                                      unsigned{options.size()}, options.data(), values.data());
  if (status == Gpu::success)
    gpu.require("cuModuleGetFunction", &kernel.function, kernel.module, ptxEntry.data());
  else
    kernel.code.unsupported =
        fmt::format("the GPU's driver refused the kernel: {} {}", gpu.describe(status), log.data());
  return kernel;
}

Gpu::Status CudaProgram::launchAndWait(const Launch &launch, const Loaded &kernel,
                                       const void *rootArrivals) {
  const Gpu &gpu = machine.gpu;
  PackedArguments arguments = pack(launch, kernel.code, rootArrivals);
  void *parameter = arguments.block.data();
  static_cast<LaunchHeader *>(parameter)->assertion =
      reinterpret_cast<std::uint64_t>(machine.assertion);
  PrintLog *log = kernel.code.needsPrintLog ? &printLog(gpu) : nullptr;
  static_cast<LaunchHeader *>(parameter)->printLog = reinterpret_cast<std::uint64_t>(log);
  {
    // The limit belongs to the function, so it must hold until this launch is queued.
    const std::lock_guard lock(mutex);
    gpu.call("cuFuncSetAttribute", kernel.function, maxSharedBytesProperty,
             static_cast<int>(arguments.localBytes));
    const auto launchBy = [&](const char *function, auto... more) {
      return gpu.call(function, kernel.function, unsigned(volume(launch.groupCount)), 1U, 1U,
                      unsigned(volume(launch.groupSize)), 1U, 1U, arguments.localBytes,
                      gpu.stream(), &parameter, more...);
    };
    if (const Gpu::Status status = launch.cooperative
                                       ? launchBy("cuLaunchCooperativeKernel")
                                       : launchBy("cuLaunchKernel", static_cast<void **>(nullptr)))
      return status;
  }
  const Gpu::Status status = gpu.call("cuStreamSynchronize", gpu.stream());
  if (log)
    flush(*log, *this);
  return status;
}

bool CudaProgram::run(const Launch &launch) {
  const std::string &name = kernels()[launch.kernel].name;
  const std::uint64_t groups = volume(launch.groupCount);
  if (groups > maxGroups)
    report({FindingKind::Unsupported,
            fmt::format("{} work-groups in one launch; the GPU takes {}", groups, maxGroups),
            name});
  if (groups == 0 || groups > maxGroups)
    return groups == 0;
  const Loaded &kernel = load(launch);
  if (!isRunnable(launch.kernel, kernel.code))
    return false;

  std::unique_lock lock(machine.mutex);
  const auto entry = machine.running.insert(name);
  lock.unlock();
  std::uint64_t rootArrivals = 0;
  void *counter = kernel.code.hasRootBarrier ? machine.gpu.scratchWord() : nullptr;
  if (counter)
    machine.gpu.copy(counter, &rootArrivals, sizeof rootArrivals);
  const Gpu::Status status = launchAndWait(launch, kernel, counter);
  if (counter && status == Gpu::success)
    machine.gpu.copy(&rootArrivals, counter, sizeof rootArrivals);
  lock.lock();
  machine.running.erase(entry);
  if (status != Gpu::success && machine.assertion->failures > 0)
    abortOn(machine.assertion->first, *this);
  if (status != Gpu::success)
    fmt::print(stderr, "sycl-emu: kernel {} failed on the GPU: {}\n", demangleKernel(name),
               machine.gpu.describe(status));
  return status == Gpu::success && usedRootBarrierRightly(launch, rootArrivals);
}

} // namespace emu
