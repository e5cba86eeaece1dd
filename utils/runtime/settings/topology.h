// The made-up machine that --topology describes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace emu {

/// One driver and its devices, which are all alike.
struct DriverShape {
  std::uint32_t devices = 1;
  std::uint32_t tiles = 1;
  std::uint32_t slices = 1;
  std::uint32_t copyEngines = 0;
  std::uint32_t fp16 = 1;
  std::uint32_t fp64 = 1;
  std::uint32_t atomic64 = 1;
  std::uint32_t timerHz = 1'000'000'000;
};

using Topology = std::vector<DriverShape>;

/// Parses "KEY=N,KEY=N;KEY=N". Throws std::invalid_argument.
Topology parseTopology(std::string_view spec);

} // namespace emu
