// The drivers and devices of the made-up machine. One engine stands behind them all.
#pragma once

#include "core/engine.h"
#include "core/object.h"
#include "settings/topology.h"

#include <level_zero/ze_api.h>

#include <optional>
#include <string_view>

namespace emu {

struct Device : ObjectOf<ObjectKind::Device, ze_device_handle_t> {
  /// A reading of nanosecondsNow(), in ticks of this device's timer.
  std::uint64_t ticks(std::uint64_t nanoseconds) const;
  ze_device_uuid_t uuid() const;
  bool sharesCardWith(const Device &other) const {
    return driverIndex == other.driverIndex && cardIndex == other.cardIndex;
  }
  /// Whether it can access the other's memory.
  bool canAccess(const Device &other) const {
    return sharesCardWith(other) || (driverIndex == other.driverIndex && shape.peerAccess);
  }
  /// The engine's limits, narrowed to those of the card.
  EngineInfo limits(EngineInfo engine) const;

  DriverShape shape;
  std::uint32_t driverIndex = 0;
  std::uint32_t cardIndex = 0;
  std::optional<std::uint32_t> tileIndex; ///< Empty for a whole card.
  const Device *root = nullptr;           ///< Set for a tile that shows itself as a sub-device.
  std::vector<ze_device_handle_t> subDevices;
};

struct Context : ObjectOf<ObjectKind::Context, ze_context_handle_t> {
  std::uint32_t driverIndex = 0;
  std::vector<const Device *> devices; ///< Empty for all of its driver's.
  bool isDefault = false;              ///< Then its driver owns it.
};

struct Driver : ObjectOf<ObjectKind::Driver, ze_driver_handle_t> {
  std::uint32_t index = 0;
  bool oldApi = false;
  bool hasImages = false;
  std::vector<ze_device_handle_t> devices;
  std::shared_ptr<Context> defaultContext; ///< Made when it is first asked for.
};

/// `hierarchy` and `affinityMask` are the values of ZE_FLAT_DEVICE_HIERARCHY and ZE_AFFINITY_MASK.
std::vector<ze_driver_handle_t> createDrivers(Objects &objects, const Topology &topology,
                                              std::string_view hierarchy,
                                              std::string_view affinityMask);

std::uint64_t nanosecondsNow();

} // namespace emu
