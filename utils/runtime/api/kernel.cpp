// Kernels, their state and their properties.
#include "api/kernel.h"

#include "api/entry.h"
#include "checks/arguments.h"
#include "core/image.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace emu {
namespace {

ze_result_t KernelCreate(ze_module_handle_t handle, const ze_kernel_desc_t *desc,
                         ze_kernel_handle_t *out) {
  const auto module = get<Module>(handle);
  const std::string_view name = &required(checked(desc, ZE_STRUCTURE_TYPE_KERNEL_DESC).pKernelName);
  checkAtMost("flags", desc->flags, 0x3);
  const auto &kernels = module->program->kernels();
  const auto info = std::ranges::find(kernels, name, &KernelInfo::name);
  if (info == kernels.end())
    return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  if (!module->program->unresolvedImports().empty())
    return ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED;
  Kernel &kernel = create<Kernel>(out, module);
  kernel.device = module->device;
  kernel.program = module->program;
  kernel.next.kernel = info - kernels.begin();
  kernel.next.arguments.resize(info->parameters.size());
  kernel.argumentIsSet.resize(info->parameters.size());
  if (info->requiredGroupSize[0] != 0)
    kernel.next.groupSize = info->requiredGroupSize;
  return ZE_RESULT_SUCCESS;
}

void KernelSetArgumentValue(ze_kernel_handle_t kernel, uint32_t index, size_t size,
                            const void *value) {
  setArgument(*get<Kernel>(kernel), index, size, value);
}

void KernelSetGroupSize(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z) {
  setGroupSize(*get<Kernel>(kernel), {x, y, z});
}

void KernelSetGlobalOffsetExp(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z) {
  get<Kernel>(kernel)->next.globalOffset = {x, y, z};
}

void KernelSuggestGroupSize(ze_kernel_handle_t kernel, uint32_t rangeX, uint32_t rangeY,
                            uint32_t rangeZ, uint32_t *x, uint32_t *y, uint32_t *z) {
  const Extent size =
      suggestGroupSize(get<Kernel>(kernel)->info(), engineInfo(), {rangeX, rangeY, rangeZ});
  required(x) = size[0];
  required(y) = size[1];
  required(z) = size[2];
}

void KernelSuggestMaxCooperativeGroupCount(ze_kernel_handle_t kernel, uint32_t *count) {
  required(count) =
      runtime().engine->maxCooperativeGroups(volume(get<Kernel>(kernel)->next.groupSize));
}

void KernelSetIndirectAccess(ze_kernel_handle_t kernel, ze_kernel_indirect_access_flags_t flags) {
  checkAtMost("flags", flags, 0x7);
  get<Kernel>(kernel)->indirectAccess = flags;
}

void KernelGetIndirectAccess(ze_kernel_handle_t kernel, ze_kernel_indirect_access_flags_t *flags) {
  required(flags) = get<Kernel>(kernel)->indirectAccess;
}

/// A hint about hardware that is not there.
void KernelSetCacheConfig(ze_kernel_handle_t kernel, ze_cache_config_flags_t flags) {
  checkAtMost("flags", flags, 0x3);
  get<Kernel>(kernel);
}

void KernelGetName(ze_kernel_handle_t kernel, size_t *size, char *name) {
  answerWithText(get<Kernel>(kernel)->info().name, size, name);
}

void KernelGetSourceAttributes(ze_kernel_handle_t kernel, uint32_t *size, char **text) {
  const KernelInfo &info = get<Kernel>(kernel)->info();
  std::vector<std::string> attributes;
  if (info.requiredGroupSize[0] != 0)
    attributes.push_back(
        fmt::format("reqd_work_group_size({})", fmt::join(info.requiredGroupSize, ",")));
  if (info.requiredSubGroupSize != 0)
    attributes.push_back(fmt::format("intel_reqd_sub_group_size({})", info.requiredSubGroupSize));
  answerWithText(fmt::to_string(fmt::join(attributes, " ")), size, text ? *text : nullptr);
}

void KernelGetProperties(ze_kernel_handle_t handle, ze_kernel_properties_t *out) {
  const auto kernel = get<Kernel>(handle);
  const KernelInfo &info = kernel->info();
  auto &properties = cleared(out, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  properties.numKernelArgs = info.parameters.size();
  properties.requiredGroupSizeX = info.requiredGroupSize[0];
  properties.requiredGroupSizeY = info.requiredGroupSize[1];
  properties.requiredGroupSizeZ = info.requiredGroupSize[2];
  properties.requiredSubgroupSize = info.requiredSubGroupSize;
  properties.maxSubgroupSize = std::max(info.subGroupSize, 1U);
  properties.maxNumSubgroups = engineInfo().maxGroupSize / properties.maxSubgroupSize;
  properties.localMemSize = info.staticLocalBytes;
  if (auto *preferred = extension<ze_kernel_preferred_group_size_properties_t>(
          out, ZE_STRUCTURE_TYPE_KERNEL_PREFERRED_GROUP_SIZE_PROPERTIES))
    preferred->preferredMultiple = properties.maxSubgroupSize;
  if (auto *most = extension<ze_kernel_max_group_size_properties_ext_t>(
          out, ZE_STRUCTURE_TYPE_KERNEL_MAX_GROUP_SIZE_EXT_PROPERTIES))
    most->maxGroupSize = engineInfo().maxGroupSize;
}

/// A kernel gets this member of an object in place of its handle, and zero for a null handle.
template <typename T>
Bytes asArgument(const Kernel &kernel, const void *value, std::uint64_t T::*member) {
  typename T::Handle handle = nullptr;
  Bytes bytes(sizeof(std::uint64_t));
  std::memcpy(static_cast<void *>(&handle), value, bytes.size());
  if (handle) {
    const auto object = get<T>(handle);
    checkSameContext(*object, kernel);
    std::memcpy(bytes.data(), &(*object.*member), bytes.size());
  }
  return bytes;
}

} // namespace

void setArgument(Kernel &kernel, std::uint32_t index, std::size_t size, const void *value) {
  checkArgument(kernel, index, size, value);
  Argument &argument = kernel.next.arguments[index];
  const ParameterKind kind = kernel.info().parameters[index].kind;
  if (kind == ParameterKind::Local) {
    argument.localBytes = size;
  } else if (value && kind == ParameterKind::Image) {
    argument.value = asArgument(kernel, value, &Image::address);
  } else if (value && kind == ParameterKind::Sampler) {
    argument.value = asArgument(kernel, value, &Sampler::bits);
  } else if (const auto *bytes = static_cast<const std::byte *>(value)) {
    argument.value.assign(bytes, bytes + size);
  } else {
    // The adapters pass any eight zero bytes, not only a null pointer, in this way.
    argument.value.assign(size, std::byte(0));
  }
  kernel.argumentIsSet[index] = true;
}

/// No finding: SYCL turns this error into an exception that a correct program may provoke.
void setGroupSize(Kernel &kernel, const Extent &size) {
  const Extent demanded = kernel.info().requiredGroupSize;
  const std::uint32_t most = engineInfo().maxGroupSize;
  require(std::ranges::min(size) > 0 && std::ranges::max(size) <= most &&
              std::uint64_t(size[0]) * size[1] * size[2] <= most &&
              (demanded[0] == 0 || demanded == size),
          ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION);
  kernel.next.groupSize = size;
}

void addKernelCalls(Dispatch &table) {
  auto &calls = table.Kernel;
  calls.pfnCreate = EMU_ENTRY(KernelCreate);
  calls.pfnDestroy = entry<destroy<Kernel>>("zeKernelDestroy");
  calls.pfnSetArgumentValue = EMU_ENTRY(KernelSetArgumentValue);
  calls.pfnSetGroupSize = EMU_ENTRY(KernelSetGroupSize);
  calls.pfnSuggestGroupSize = EMU_ENTRY(KernelSuggestGroupSize);
  calls.pfnSuggestMaxCooperativeGroupCount = EMU_ENTRY(KernelSuggestMaxCooperativeGroupCount);
  calls.pfnSetIndirectAccess = EMU_ENTRY(KernelSetIndirectAccess);
  calls.pfnGetIndirectAccess = EMU_ENTRY(KernelGetIndirectAccess);
  calls.pfnSetCacheConfig = EMU_ENTRY(KernelSetCacheConfig);
  calls.pfnGetName = EMU_ENTRY(KernelGetName);
  calls.pfnGetSourceAttributes = EMU_ENTRY(KernelGetSourceAttributes);
  calls.pfnGetProperties = EMU_ENTRY(KernelGetProperties);
  table.KernelExp.pfnSetGlobalOffsetExp = EMU_ENTRY(KernelSetGlobalOffsetExp);
}

} // namespace emu
