// Faults in fills, and in copies of rectangles and boxes.
#include "faults/layer.h"

#include <algorithm>
#include <vector>

namespace emu {
namespace {

struct Side {
  ze_copy_region_t region;
  std::uint32_t pitch, slicePitch;
};

template <void (*Change)(Side &to, Side &from)> void changeRegions(Dispatch &table) {
  wrap(table.CommandList.pfnAppendMemoryCopyRegion,
       [](auto append, auto list, void *target, auto targetRegion, uint32_t targetPitch,
          uint32_t targetSlice, const void *source, auto sourceRegion, uint32_t sourcePitch,
          uint32_t sourceSlice, auto... ordering) {
         Side to = {*targetRegion, targetPitch, targetSlice};
         Side from = {*sourceRegion, sourcePitch, sourceSlice};
         Change(to, from);
         return append(list, target, &to.region, to.pitch, to.slicePitch, source, &from.region,
                       from.pitch, from.slicePitch, ordering...);
       });
}

void inferSourcePitch(Side &, Side &from) { from.pitch = from.region.width; }

void alignTargetPitch(Side &to, Side &) { to.pitch = std::max(to.pitch / 4 * 4, to.region.width); }

void ignoreOriginZ(Side &to, Side &from) { to.region.originZ = from.region.originZ = 0; }

void copyWholeSlices(Side &to, Side &from) {
  if (to.region.depth > 1)
    to.region.height = from.region.height =
        std::min(to.slicePitch / to.pitch - to.region.originY,
                 from.slicePitch / from.pitch - from.region.originY);
}

struct Filling {
  std::uintptr_t to;
  std::vector<char> pattern;
  std::size_t size;
};

constexpr ze_result_t goOn = ZE_RESULT_SUCCESS;

/// `Change` may also refuse the fill.
template <ze_result_t (*Change)(Filling &)> void changeFills(Dispatch &table) {
  wrap(table.CommandList.pfnAppendMemoryFill, [](auto append, auto list, void *to, auto pattern,
                                                 size_t width, size_t size, auto... ordering) {
    const auto *bytes = static_cast<const char *>(pattern);
    Filling fill = {reinterpret_cast<std::uintptr_t>(to), {bytes, bytes + width}, size};
    const ze_result_t refusal = Change(fill);
    return refusal ? refusal
                   : append(list, reinterpret_cast<void *>(fill.to), fill.pattern.data(),
                            fill.pattern.size(), fill.size, ordering...);
  });
}

ze_result_t truncatePattern(Filling &fill) {
  fill.pattern.resize(std::min<std::size_t>(fill.pattern.size(), 4));
  return goOn;
}

ze_result_t dropLastElement(Filling &fill) {
  fill.size -= std::min(fill.pattern.size(), fill.size);
  return goOn;
}

ze_result_t widenByte(Filling &fill) {
  if (fill.pattern.size() == 1 && fill.size % 4 == 0)
    fill.pattern.resize(4);
  return goOn;
}

ze_result_t refuseOneElement(Filling &fill) {
  return fill.size == fill.pattern.size() ? ZE_RESULT_ERROR_INVALID_SIZE : goOn;
}

ze_result_t alignStart(Filling &fill) {
  fill.to -= fill.to % 4;
  return goOn;
}

ze_result_t refuseWidePattern(Filling &fill) {
  return fill.pattern.size() > 16 ? ZE_RESULT_ERROR_INVALID_SIZE : goOn;
}

/// The end is worked out in elements, from a size in bytes.
ze_result_t scaleSize(Filling &fill) {
  fill.size *= fill.pattern.size() == 2 ? 2 : 1;
  return goOn;
}

} // namespace

std::span<const Fault> transferFaults() {
  static constexpr Fault faults[] = {
      {"region-source-pitch-inferred", changeRegions<inferSourcePitch>},
      {"region-target-pitch-aligned", changeRegions<alignTargetPitch>},
      {"region-origin-z-ignored", changeRegions<ignoreOriginZ>},
      {"region-slice-overwritten", changeRegions<copyWholeSlices>},
      {"fill-pattern-truncated", changeFills<truncatePattern>},
      {"fill-last-element-dropped", changeFills<dropLastElement>},
      {"fill-byte-taken-for-int", changeFills<widenByte>},
      {"fill-one-element-refused", changeFills<refuseOneElement>},
      {"fill-start-aligned", changeFills<alignStart>},
      {"fill-wide-pattern-refused", changeFills<refuseWidePattern>},
      {"fill-size-scaled", changeFills<scaleSize>},
  };
  return faults;
}

} // namespace emu
