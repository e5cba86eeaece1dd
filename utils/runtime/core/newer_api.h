// The parts of Level Zero after 1.4 that programs use. The driver builds against 1.4
// headers, which is what Debian has.
#pragma once

#include <cstdint>

namespace emu::newer {

/// ze_init_driver_type_desc_t
struct DriverTypes {
  static constexpr std::uint32_t type = 0x20021, gpu = 1;
  std::uint32_t stype;
  const void *pNext;
  std::uint32_t flags;
};

/// ze_device_ip_version_ext_t
struct IpVersion {
  static constexpr std::uint32_t type = 0x1000f;
  std::uint32_t stype;
  const void *pNext;
  std::uint32_t ipVersion;
};

/// ze_kernel_max_group_size_properties_ext_t
struct KernelMaxGroupSize {
  static constexpr std::uint32_t type = 0x10013;
  std::uint32_t stype;
  void *pNext;
  std::uint32_t maxGroupSize;
};

/// The stype of ze_event_pool_counter_based_exp_desc_t.
inline constexpr std::uint32_t counterBasedPoolType = 0x20014;

} // namespace emu::newer
