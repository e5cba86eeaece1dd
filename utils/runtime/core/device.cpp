#include "core/device.h"

#include "settings/settings.h"
#include "settings/text.h"

#include <ctime>
#include <set>

namespace emu {
namespace {

enum class Hierarchy : std::uint8_t { Flat, Composite, Combined };

Hierarchy parseHierarchy(std::string_view text) {
  if (text == "COMPOSITE")
    return Hierarchy::Composite;
  if (text == "COMBINED")
    return Hierarchy::Combined;
  if (!text.empty() && text != "FLAT")
    refuseUsage("ZE_FLAT_DEVICE_HIERARCHY: '" + std::string(text) +
                "' is not FLAT, COMPOSITE or COMBINED");
  return Hierarchy::Flat;
}

/// The tiles of a card that the mask lets through. As in Intel's driver, an entry that names
/// nothing is ignored.
std::set<std::uint32_t> visibleTiles(const DriverShape &shape, std::uint32_t card,
                                     Hierarchy hierarchy, std::string_view mask) {
  std::set<std::uint32_t> tiles;
  for (const std::string_view entry : split(mask, ',')) {
    const auto path = split(entry, '.');
    const auto is = [&](std::size_t level, std::uint32_t index) {
      return parseNumber<std::uint32_t>(path[level]) == index;
    };
    for (std::uint32_t tile = 0; tile < shape.tiles; ++tile) {
      const bool named =
          hierarchy == Hierarchy::Composite
              ? is(0, card) && (path.size() == 1 || (path.size() == 2 && is(1, tile)))
              : path.size() == 1 && is(0, card * shape.tiles + tile);
      if (named || mask.empty())
        tiles.insert(tile);
    }
  }
  return tiles;
}

void addCard(Objects &objects, Driver &driver, const DriverShape &shape, std::uint32_t cardIndex,
             Hierarchy hierarchy, const std::set<std::uint32_t> &tiles) {
  const auto create = [&](std::optional<std::uint32_t> tile) {
    auto device = objects.create<Device>(nullptr);
    device->shape = shape;
    device->driverIndex = driver.index;
    device->cardIndex = cardIndex;
    device->tileIndex = shape.tiles > 1 ? tile : std::nullopt;
    return device;
  };
  // A tile that is the only one visible on its card is a root device in every hierarchy.
  if (hierarchy == Hierarchy::Flat || tiles.size() < 2) {
    for (const std::uint32_t tile : tiles)
      driver.devices.push_back(create(tile)->handle());
    return;
  }
  const auto card = create(std::nullopt);
  for (const std::uint32_t tile : tiles) {
    const auto subDevice = create(tile);
    subDevice->root = card.get();
    card->subDevices.push_back(subDevice->handle());
  }
  if (hierarchy == Hierarchy::Composite)
    driver.devices.push_back(card->handle());
  else
    driver.devices.insert(driver.devices.end(), card->subDevices.begin(), card->subDevices.end());
}

} // namespace

std::vector<ze_driver_handle_t> createDrivers(Objects &objects, const Topology &topology,
                                              std::string_view hierarchyName,
                                              std::string_view affinityMask) {
  const Hierarchy hierarchy = parseHierarchy(hierarchyName);
  std::vector<ze_driver_handle_t> drivers;
  for (const DriverShape &shape : topology) {
    const auto driver = objects.create<Driver>(nullptr);
    driver->index = drivers.size();
    driver->oldApi = shape.oldApi;
    driver->hasImages = shape.gpu->hasImages();
    drivers.push_back(driver->handle());
    for (std::uint32_t card = 0; card < shape.devices; ++card)
      addCard(objects, *driver, shape, card, hierarchy,
              visibleTiles(shape, card, hierarchy, affinityMask));
  }
  return drivers;
}

std::uint64_t Device::ticks(std::uint64_t nanoseconds) const {
  constexpr std::uint64_t second = 1'000'000'000;
  return nanoseconds / second * shape.timerHz + nanoseconds % second * shape.timerHz / second;
}

ze_device_uuid_t Device::uuid() const {
  return {{'s', 'y', 'c', 'l', '-', 'e', 'm', 'u', std::uint8_t(driverIndex),
           std::uint8_t(cardIndex), std::uint8_t(tileIndex ? *tileIndex + 1 : 0)}};
}

EngineInfo Device::limits(EngineInfo engine) const {
  engine.localMemoryBytes = std::min(engine.localMemoryBytes, shape.gpu->localMemoryBytes);
  std::erase_if(engine.subGroupSizes,
                [&](std::uint32_t size) { return size < shape.gpu->leastSubGroupSize; });
  return engine;
}

std::uint64_t nanosecondsNow() {
  // The clock that the specification names for the host's timestamps.
  timespec now;
  clock_gettime(CLOCK_MONOTONIC_RAW, &now);
  return std::uint64_t(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

} // namespace emu
