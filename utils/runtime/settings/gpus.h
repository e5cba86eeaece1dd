// The cards that the emulator can pose as. The facts are those that Intel's own driver reports
// (intel/compute-runtime: hw_info_*.cpp, the product helpers and device_caps.cpp).
#pragma once

#include <cstdint>
#include <string_view>

namespace emu {

struct Gpu {
  bool hasImages() const { return imagePitchAlignment > 0; }

  std::string_view name;
  std::uint32_t deviceId;
  std::uint32_t ipVersion; ///< From which libsycl derives the architecture.
  std::uint32_t localMemoryBytes;
  std::uint32_t leastSubGroupSize; ///< Each power of two from here to 32 is a size.
  std::uint64_t maxAllocationBytes;
  bool fp64;
  bool atomicsOnHostUsm;
  bool concurrentWithHost;           ///< Whether the host may use USM while a kernel does.
  std::uint32_t imagePitchAlignment; ///< Of an image in USM. Zero for a card without images.
};

constexpr std::uint32_t ipVersionOf(std::uint32_t major, std::uint32_t minor, std::uint32_t step) {
  return major << 22 | minor << 14 | step;
}

/// The adapters list only Intel's devices. Ponte Vecchio has tiles, compute slices, ESIMD and
/// joint_matrix. This one has all that any card has besides.
inline constexpr Gpu defaultGpu = {
    "", 0x0bd4, ipVersionOf(12, 60, 7), 128 << 10, 8, UINT64_MAX, true, true, true, 1};

inline constexpr Gpu realGpus[] = {
    // Data Center GPU Max 1550
    {"pvc", 0x0bd5, ipVersionOf(12, 60, 7), 128 << 10, 16, UINT64_MAX, true, false, false, 0},
    // Arc A770
    {"dg2", 0x56a0, ipVersionOf(12, 55, 8), 64 << 10, 8, (4ULL << 30) - 8192, false, true, false,
     64},
    // Arc B580
    {"bmg", 0xe20b, ipVersionOf(20, 1, 0), 128 << 10, 16, UINT64_MAX, true, true, false, 64},
};

} // namespace emu
