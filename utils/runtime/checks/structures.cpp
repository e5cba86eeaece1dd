#include "checks/structures.h"

#include "settings/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

namespace emu {
namespace {

constexpr std::size_t maxChainLength = 64;

/// A structure's first two members. The type may be garbage, so it is not read as an enum.
struct Header {
  std::uint32_t type;
  void *next;
};

Header headerOf(const void *structure) {
  Header header;
  std::memcpy(&header, structure, sizeof header);
  return header;
}

struct KnownType {
  std::uint32_t type;
  const char *name;
  std::array<std::uint32_t, 2> extends = {}; ///< Zeros for one that heads a chain.
};

#define TYPE(name) ZE_STRUCTURE_TYPE_##name
#define NAMED(name) TYPE(name), "ZE_STRUCTURE_TYPE_" #name
constexpr std::array<std::uint32_t, 2> allocationDescriptors = {TYPE(DEVICE_MEM_ALLOC_DESC),
                                                                TYPE(HOST_MEM_ALLOC_DESC)};
constexpr KnownType knownTypes[] = {
    {NAMED(DRIVER_PROPERTIES)},
    {NAMED(DRIVER_IPC_PROPERTIES)},
    {NAMED(DEVICE_PROPERTIES)},
    {NAMED(DEVICE_PROPERTIES_1_2)},
    {NAMED(DEVICE_COMPUTE_PROPERTIES)},
    {NAMED(DEVICE_MODULE_PROPERTIES)},
    {NAMED(COMMAND_QUEUE_GROUP_PROPERTIES)},
    {NAMED(DEVICE_MEMORY_PROPERTIES)},
    {NAMED(DEVICE_MEMORY_ACCESS_PROPERTIES)},
    {NAMED(DEVICE_CACHE_PROPERTIES)},
    {NAMED(DEVICE_IMAGE_PROPERTIES)},
    {NAMED(DEVICE_P2P_PROPERTIES)},
    {NAMED(DEVICE_EXTERNAL_MEMORY_PROPERTIES)},
    {NAMED(CONTEXT_DESC)},
    {NAMED(COMMAND_QUEUE_DESC)},
    {NAMED(COMMAND_LIST_DESC)},
    {NAMED(EVENT_POOL_DESC)},
    {NAMED(EVENT_DESC)},
    {NAMED(FENCE_DESC)},
    {NAMED(IMAGE_DESC)},
    {NAMED(IMAGE_PROPERTIES)},
    {NAMED(DEVICE_MEM_ALLOC_DESC)},
    {NAMED(HOST_MEM_ALLOC_DESC)},
    {NAMED(MEMORY_ALLOCATION_PROPERTIES)},
    {NAMED(MODULE_DESC)},
    {NAMED(MODULE_PROPERTIES)},
    {NAMED(KERNEL_DESC)},
    {NAMED(KERNEL_PROPERTIES)},
    {NAMED(SAMPLER_DESC), {TYPE(IMAGE_DESC)}},
    {NAMED(PHYSICAL_MEM_DESC)},
    {NAMED(PCI_EXT_PROPERTIES)},
    {NAMED(MEMORY_FREE_EXT_DESC)},
    {NAMED(KERNEL_PREFERRED_GROUP_SIZE_PROPERTIES), {TYPE(KERNEL_PROPERTIES)}},
    {NAMED(FLOAT_ATOMIC_EXT_PROPERTIES), {TYPE(DEVICE_MODULE_PROPERTIES)}},
    {NAMED(EU_COUNT_EXT), {TYPE(DEVICE_PROPERTIES)}},
    {NAMED(DEVICE_MEMORY_EXT_PROPERTIES), {TYPE(DEVICE_MEMORY_PROPERTIES)}},
    {NAMED(MODULE_PROGRAM_EXP_DESC), {TYPE(MODULE_DESC)}},
    {NAMED(RELAXED_ALLOCATION_LIMITS_EXP_DESC), allocationDescriptors},
    {NAMED(DEVICE_IP_VERSION_EXT), {TYPE(DEVICE_PROPERTIES)}},
    {NAMED(COUNTER_BASED_EVENT_POOL_EXP_DESC), {TYPE(EVENT_POOL_DESC)}},
    {NAMED(EVENT_COUNTER_BASED_DESC)},
    {NAMED(SRGB_EXT_DESC), {TYPE(IMAGE_DESC)}},
    {NAMED(BINDLESS_IMAGE_EXP_DESC), {TYPE(IMAGE_DESC)}},
    {NAMED(PITCHED_IMAGE_EXP_DESC), {TYPE(IMAGE_DESC)}},
    {NAMED(CUSTOM_PITCH_EXP_DESC), {TYPE(IMAGE_DESC)}},
    {NAMED(PITCHED_ALLOC_DEVICE_EXP_PROPERTIES), {TYPE(DEVICE_IMAGE_PROPERTIES)}},
    {NAMED(MUTABLE_COMMAND_LIST_EXP_PROPERTIES), {TYPE(DEVICE_PROPERTIES)}},
    {NAMED(MUTABLE_COMMAND_LIST_EXP_DESC), {TYPE(COMMAND_LIST_DESC)}},
    {NAMED(MUTABLE_COMMAND_ID_EXP_DESC)},
    {NAMED(MUTABLE_COMMANDS_EXP_DESC)},
    {NAMED(COMMAND_LIST_APPEND_PARAM_COOPERATIVE_DESC)},
};
#undef NAMED
#undef TYPE

const KnownType *lookUp(std::uint32_t type) {
  const KnownType *found = std::ranges::find(knownTypes, type, &KnownType::type);
  return found == std::end(knownTypes) ? nullptr : found;
}

std::string nameOf(std::uint32_t type) {
  const KnownType *known = lookUp(type);
  return known ? known->name : fmt::format("{:#x}", type);
}

/// Extensions that this driver has never heard of pass, if their number could be one.
bool mayExtend(std::uint32_t extension, std::uint32_t head) {
  if (head == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2)
    head = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES;
  if (const KnownType *known = lookUp(extension))
    return std::ranges::count(known->extends, head) > 0;
  // Core, standard, experimental and vendor types each count up from a multiple of 0x10000.
  return extension != 0 && extension >> 16 <= 3 && (extension & 0xffff) < 0x2000;
}

bool couldBeStructure(const void *pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const std::uintptr_t page = address & -std::uintptr_t(getpagesize());
  return address % alignof(Header) == 0 &&
         msync(reinterpret_cast<void *>(page), address - page + sizeof(Header), MS_ASYNC) == 0;
}

[[noreturn]] void refuseStructure(const std::string &message) {
  refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT, {FindingKind::Descriptor, message});
}

void checkChain(const void *structure, std::uint32_t head) {
  const auto refuseChain = [&](const std::string &what) {
    refuseStructure(fmt::format("the pNext chain of {} {}", nameOf(head), what));
  };
  // That chain is a list of any length, with a link for each update.
  const bool isList = head == ZE_STRUCTURE_TYPE_MUTABLE_COMMANDS_EXP_DESC;
  std::set<const void *> seen = {structure};
  for (const void *link = headerOf(structure).next; link; link = headerOf(link).next) {
    if (seen.contains(link))
      refuseChain("is a cycle");
    if (!isList && seen.size() == maxChainLength)
      refuseChain(fmt::format("is longer than {}", maxChainLength));
    if (!couldBeStructure(link))
      refuseChain(fmt::format("holds the wild pointer {}", link));
    const std::uint32_t type = headerOf(link).type;
    if (!mayExtend(type, head))
      refuseChain(fmt::format("holds stype {}, which does not extend it", nameOf(type)));
    if (!isList && std::ranges::count(seen, type, typeOf) > 0)
      refuseChain(fmt::format("holds stype {} twice", nameOf(type)));
    seen.insert(link);
  }
}

} // namespace

std::uint32_t typeOf(const void *structure) { return headerOf(structure).type; }

void checkStructure(const void *structure, ze_structure_type_t expected) {
  if (!settings().checks.api || isSuppressed({FindingKind::Descriptor}))
    return;
  const Header header = headerOf(structure);
  if (header.type != std::uint32_t(expected))
    refuseStructure(fmt::format("stype is {}, not {}", nameOf(header.type), nameOf(expected)));
  if (header.next)
    checkChain(structure, expected);
}

void checkAtMost(const char *member, std::uint32_t value, std::uint32_t most) {
  if (value > most)
    forbid(ZE_RESULT_ERROR_INVALID_ENUMERATION,
           {FindingKind::Descriptor,
            fmt::format("{} is {:#x}, and may be {:#x} at most", member, value, most)});
}

void *findInChain(const void *structure, std::uint32_t type) {
  void *link = headerOf(structure).next;
  for (std::size_t length = 0; link && length < maxChainLength; ++length) {
    if (headerOf(link).type == type)
      return link;
    link = headerOf(link).next;
  }
  return nullptr;
}

} // namespace emu
