// Gives compiled code its shadows, keeps those of device USM up to date, and words the findings.
#include "engines/cpu/group.h"
#include "kernel_checks/uninitialised/runtime/device_shadow.h"
#include "kernel_checks/uninitialised/runtime/origins.h"
#include "kernel_checks/uninitialised/uninitialised.h"

#include <cstring>
#include <set>
#include <utility>

namespace emu::uninitialised {
namespace {

constexpr std::uint64_t wordBytes = sizeof(std::uint64_t);
/// How much shadow a launch may read to learn that it needs none. It keeps a small launch on a
/// large allocation quick.
constexpr std::uint64_t examinedBytesPerItem = 256;

std::uint64_t wordAt(const Bytes &bytes, std::size_t offset) {
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes[offset], wordBytes);
  return word;
}

/// Small negative numbers look like device addresses too.
bool isStrayDevicePointer(std::uint64_t word) {
  return isDeviceOnlyAddress(word) && ~word >> 32 != 0 && !findMemoryObject(word);
}

/// A kernel is about to write through a pointer that names no allocation, and no shadow can follow.
void giveUpOnDeviceMemory() {
  for (const MemoryObject &object : liveMemoryObjects())
    if (auto *shadow = object.shadows->find<DeviceShadow>();
        shadow && object.kind != MemoryKind::Virtual)
      shadow->initialiseAll();
}

class LaunchShadows final : public LaunchMonitor {
public:
  explicit LaunchShadows(const Grid &grid) {
    const Bytes &block = grid.arguments.block;
    for (std::size_t at = 0; at < block.size(); at += wordBytes) {
      const auto &shadow = arguments.emplace_back(
          at < sizeof(LaunchHeader) ? nullptr : DeviceShadow::at(wordAt(block, at)));
      argumentOffsets.push_back(shadow ? shadow->offset() : 0);
    }
  }

  std::unique_ptr<GroupMonitor> watch(Group &group) override;

  void finish() override {
    for (const std::shared_ptr<DeviceShadow> &shadow : spoilt)
      shadow->spoil();
  }

  void maySpoil(const std::shared_ptr<DeviceShadow> &shadow) {
    const std::lock_guard lock(mutex);
    if (shadow)
      spoilt.insert(shadow);
  }

  // For each word of the argument block.
  std::vector<std::shared_ptr<DeviceShadow>> arguments;
  std::vector<std::uint64_t> argumentOffsets;

private:
  std::mutex mutex;
  std::set<std::shared_ptr<DeviceShadow>> spoilt;
};

class GroupShadows final : public GroupMonitor {
public:
  GroupShadows(Group &group, LaunchShadows &launch) : group(group), launch(launch) {
    for (const std::uint64_t word : group.grid.kernel.code.factsOf(CheckId::Uninitialised))
      heed(std::bit_cast<Fact>(word));
    // Compiled code gives a tag the alignment of its byte.
    if (const std::uint32_t bytes = group.grid.arguments.localBytes; bytes > 0) {
      localTagStorage.resize(bytes + 2 * variableGap);
      const std::uint64_t first = alignUp(addressOf(localTagStorage.data()), variableGap);
      offsets.ofLocalMemory = first - addressOf(group.localMemory);
    }
    offsets.ofArguments = launch.argumentOffsets.data();
  }

  void *state() override { return &offsets; }

  void start() override {
    const std::vector<Span> &objects = group.grid.arguments.localObjects;
    for (std::size_t i = 0; i < objects.size(); ++i) {
      std::byte *memory = group.localMemory + objects[i].offset;
      std::memset(memory, freshByte, objects[i].size);
      if (readsLocalShadow)
        std::memset(reachable(addressOf(memory) + offsets.ofLocalMemory), localTags.tagOf(i),
                    objects[i].size);
    }
  }

  std::uint64_t offsetToShadow(std::uint64_t address) {
    if (group.isOnStack(address))
      return group.grid.kernel.code.stackBytes;
    if (!isDeviceOnlyAddress(address))
      return group.isLocal(address) ? offsets.ofLocalMemory : 0;
    if (const auto above = seen.upper_bound(address);
        above != seen.begin() && std::prev(above)->second->isBeside(address))
      return std::prev(above)->second->offset();
    const std::shared_ptr<DeviceShadow> shadow = DeviceShadow::at(address);
    if (!shadow) {
      if (std::exchange(lastStray, address) != address && isStrayDevicePointer(address))
        giveUpOnDeviceMemory();
      return 0;
    }
    if (spoilsOtherMemory)
      launch.maySpoil(shadow);
    return (seen[shadow->firstAddress()] = shadow)->offset();
  }

  void reportUse(std::uint32_t site, UseKind use, std::uint64_t tags, std::uint32_t item) {
    const std::uint8_t tag = tags >> (std::countr_zero(tags) & ~7);
    // Without source lines, only how a value is used and where it came from tell findings apart.
    const std::uint32_t cause =
        static_cast<std::uint32_t>(use) << 8 | std::min(tag, deviceTags.first);
    if (!reported.emplace(site, cause).second)
      return;
    constexpr std::array messages{"a branch depends on an uninitialised value",
                                  "a branch or comparison depends on an uninitialised value",
                                  "an address depends on an uninitialised value",
                                  "a divisor depends on an uninitialised value",
                                  "the length of a copy depends on an uninitialised value"};
    Finding finding{FindingKind::Uninitialised, messages[static_cast<std::size_t>(use)]};
    explainOrigin(finding, tag, group.grid);
    finding = group.locate(std::move(finding), item, site);
    finding.instruction = cause;
    reportOnce(finding);
  }

private:
  void heed(const Fact &fact) {
    readsLocalShadow |= fact.kind == Fact::ReadsLocalShadow;
    spoilsOtherMemory |= fact.kind == Fact::SpoilsOtherMemory;
    if (fact.kind != Fact::WritesArgument && fact.kind != Fact::SpoilsArgument)
      return;
    const std::shared_ptr<DeviceShadow> &shadow = launch.arguments[fact.subject / wordBytes];
    if (!shadow && isStrayDevicePointer(wordAt(group.grid.arguments.block, fact.subject)))
      giveUpOnDeviceMemory();
    if (fact.kind == Fact::SpoilsArgument)
      launch.maySpoil(shadow);
  }

  Group &group;
  LaunchShadows &launch;
  ShadowOffsets offsets;
  Bytes localTagStorage;
  bool readsLocalShadow = false, spoilsOtherMemory = false;
  std::map<std::uint64_t, std::shared_ptr<DeviceShadow>> seen; ///< By first address.
  std::uint64_t lastStray = 0;
  std::set<std::pair<std::uint32_t, std::uint32_t>> reported;
};

std::unique_ptr<GroupMonitor> LaunchShadows::watch(Group &group) {
  return std::make_unique<GroupShadows>(group, *this);
}

std::uint64_t offsetToShadow(const Group *group, std::uint64_t address) {
  return group->monitor<GroupShadows>(CheckId::Uninitialised).offsetToShadow(address);
}

void useUninitialised(const Group *group, std::uint32_t site, std::uint32_t use, std::uint64_t tags,
                      std::uint32_t item) {
  group->monitor<GroupShadows>(CheckId::Uninitialised)
      .reportUse(site, static_cast<UseKind>(use), tags, item);
}

void specialise(Variant &variant, const Launch &launch) {
  const std::uint64_t budget =
      examinedBytesPerItem * volume(launch.groupCount) * volume(launch.groupSize);
  variant.deviceArguments = DeviceArguments::None;
  for (const Argument &argument : launch.arguments)
    for (std::size_t at = 0; at + wordBytes <= argument.value.size(); at += wordBytes) {
      const std::uint64_t word = wordAt(argument.value, at);
      const std::shared_ptr<DeviceShadow> shadow = DeviceShadow::at(word);
      if (shadow ? !shadow->isInitialised(budget) : isStrayDevicePointer(word)) {
        variant.deviceArguments = DeviceArguments::Any;
        return;
      }
      if (shadow)
        variant.deviceArguments = DeviceArguments::Initialised;
    }
}

void allocated(const MemoryObject &object) {
  if (DeviceShadow::isTaggedAtFirst(object))
    fillPages(reachable(object.begin), object.size, freshByte);
  if (isDeviceOnlyAddress(object.begin))
    object.shadows->get<DeviceShadow>(object);
}

void mapped(const MemoryObject &piece, bool isMapped) {
  piece.shadows->find<DeviceShadow>()->follow(piece, isMapped);
}

void written(std::uint64_t to, std::optional<std::uint64_t> from, std::uint64_t bytes) {
  const std::shared_ptr<DeviceShadow> target = DeviceShadow::at(to);
  if (!target)
    return;
  if (const std::shared_ptr<DeviceShadow> source = from ? DeviceShadow::at(*from) : nullptr)
    target->copy(to, *source, *from, bytes);
  else
    target->initialise(to, bytes);
}

} // namespace

extern const KernelCheck check = {.id = CheckId::Uninitialised,
                                  .family = &Checks::uninitialised,
                                  .watch = [](const Grid &grid) -> std::unique_ptr<LaunchMonitor> {
                                    return std::make_unique<LaunchShadows>(grid);
                                  },
                                  .hooks = {{"emu_offset_to_shadow", offsetToShadow},
                                            {"emu_use_uninitialised", useUninitialised}},
                                  .specialise = specialise,
                                  .allocated = allocated,
                                  .written = written,
                                  .mapped = mapped};

} // namespace emu::uninitialised
