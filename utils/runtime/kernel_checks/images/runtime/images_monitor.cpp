// Words what compiler/image finds wrong with an access to an image. The check has no pass: only the
// lowering still knows a texel's coordinates.
#include "compiler/image/misuse.h"
#include "core/image_descriptor.h"
#include "engines/cpu/address.h"
#include "engines/cpu/group.h"
#include "settings/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace emu::images {
namespace {

using image::Misuse;

struct ReportedSites final : GroupMonitor {
  explicit ReportedSites(Group &) {}

  std::set<std::uint32_t> sites;
};

Finding outside(std::string_view access, const ImageDescriptor &image,
                const std::array<std::int32_t, 3> &texel, std::string_view remark = "") {
  const unsigned axes = texel[2] != 0 ? 3 : std::max(axesOf(image.shape), texel[1] != 0 ? 2U : 1U);
  return {FindingKind::OutOfBounds,
          fmt::format("{} at ({}) of an image of {} texels{}", access,
                      fmt::join(std::span(texel).first(axes), ", "),
                      fmt::join(std::span(image.size).first(axes), " x "), remark)};
}

/// Only a warning: the value is undefined, but the access is harmless.
Finding undefinedValue(const char *message) {
  return {
      .kind = FindingKind::UndefinedBehaviour, .message = message, .severity = Severity::Warning};
}

Finding describe(Misuse misuse, const ImageDescriptor &image,
                 const std::array<std::int32_t, 3> &texel) {
  switch (misuse) {
  case Misuse::ReadOutside:
    return outside("read", image, texel);
  case Misuse::WriteOutside:
    return outside("write", image, texel);
  case Misuse::SampleOutside:
    return outside("sample", image, texel, ", with the addressing mode none");
  case Misuse::WrongShape:
    return undefinedValue("an image is accessed as one of other dimensions");
  case Misuse::WrongType:
    return undefinedValue("an image is accessed with numbers that its format does not convert");
  default:
    return undefinedValue("integers are sampled with a linear filter");
  }
}

void misuseImage(const Group *group, std::uint32_t misuse, std::uint32_t site, std::uint32_t item,
                 std::uint64_t descriptor, std::int32_t x, std::int32_t y, std::int32_t z) {
  if (!group->monitor<ReportedSites>(CheckId::Images).sites.insert(site).second)
    return;
  const auto &image = *reachable<const ImageDescriptor>(descriptor);
  Finding finding = describe(static_cast<Misuse>(misuse), image, {x, y, z});
  if (const std::optional<MemoryObject> texels = findMemoryObject(image.texels))
    finding.memory = emu::describe(*texels);
  if (finding.kind == FindingKind::OutOfBounds || settings().checks.api)
    reportOnce(group->locate(std::move(finding), item, site));
}

} // namespace

extern const KernelCheck check = {.id = CheckId::Images,
                                  .family = &Checks::memory,
                                  .watch = watchEachGroup<ReportedSites>,
                                  .hooks = {{image::misuseHook, misuseImage}}};

} // namespace emu::images
