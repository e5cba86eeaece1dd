// What the work-groups of one launch have in common.
#pragma once

#include "engines/common/compiled_program.h"
#include "engines/cpu/loaded_kernel.h"
#include "engines/cpu/monitor.h"

#include <atomic>

namespace emu {

struct Grid {
  Grid(const CompiledProgram &program, const LoadedKernel &kernel, const Launch &launch,
       bool checks, const LaunchMonitors &monitors)
      : program(program), kernel(kernel), launch(launch), checks(checks), monitors(monitors),
        arguments(program.pack(launch, kernel.code, &rootArrivals)),
        groupSize(volume(launch.groupSize)),
        threads((groupSize + kernel.code.width - 1) / kernel.code.width) {
    std::uint32_t index = 0;
    for (std::uint32_t z = 0; z < launch.groupSize[2]; ++z)
      for (std::uint32_t y = 0; y < launch.groupSize[1]; ++y)
        for (std::uint32_t x = 0; x < launch.groupSize[0]; ++x, ++index) {
          localIds[0][index] = x;
          localIds[1][index] = y;
          localIds[2][index] = z;
        }
  }

  const std::string &kernelName() const { return program.kernels()[launch.kernel].name; }

  const CompiledProgram &program;
  const LoadedKernel &kernel;
  const Launch &launch;
  const bool checks;
  const LaunchMonitors &monitors;
  std::atomic<std::uint64_t> rootArrivals = 0;
  const PackedArguments arguments;
  const std::uint32_t groupSize;
  const std::uint32_t threads; ///< In a group.
  std::uint32_t localIds[3][maxGroupSize];
  std::atomic<bool> failed = false;
};

} // namespace emu
