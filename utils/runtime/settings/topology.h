// The made-up machine that --topology describes.
#pragma once

#include "settings/gpus.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace emu {

/// One driver and its devices, which are all alike.
struct DriverShape {
  const Gpu *gpu = &defaultGpu;
  bool oldApi = false; ///< Whether it is a driver of 2025, with none of the calls of API 1.14.
  std::uint32_t devices = 1;
  std::uint32_t tiles = 1;
  std::uint32_t slices = 1;
  std::uint32_t copyEngines = 0;
  std::uint32_t fp16 = 1;
  std::uint32_t fp64 = 1;
  std::uint32_t atomic64 = 1;
  std::uint32_t peerAccess = 1; ///< Between cards. The tiles of one card always have it.
  std::uint32_t timerHz = 1'000'000'000;
};

using Topology = std::vector<DriverShape>;

/// Parses "KEY=VALUE,KEY=VALUE;KEY=VALUE". Throws std::invalid_argument.
Topology parseTopology(std::string_view spec);

} // namespace emu
