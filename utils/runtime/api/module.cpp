// Building and linking modules.
#include "core/module.h"

#include "api/entry.h"
#include "api/kept_modules.h"

namespace emu {
namespace {

std::span<const std::byte> bytesOf(const uint8_t *input, std::size_t size) {
  require(size > 0, ZE_RESULT_ERROR_INVALID_SIZE);
  return std::as_bytes(arrayOf(input, size));
}

void addSources(std::vector<ModuleSource> &sources, ze_module_format_t format,
                std::span<const std::byte> input, const ze_module_constants_t *constants) {
  if (format == ZE_MODULE_FORMAT_NATIVE) {
    for (ModuleSource &source : unpackNativeBinary(input))
      sources.push_back(std::move(source));
    return;
  }
  ModuleSource source = {Bytes(input.begin(), input.end()), {}};
  for (std::uint32_t i = 0; constants && i < constants->numConstants; ++i)
    source.constants[constants->pConstantIds[i]] = constants->pConstantValues[i];
  sources.push_back(std::move(source));
}

std::vector<ModuleSource> sourcesOf(const ze_module_desc_t &desc) {
  std::vector<ModuleSource> sources;
  const auto *several = extension<const ze_module_program_exp_desc_t>(
      &desc, ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC);
  if (!several)
    addSources(sources, desc.format, bytesOf(desc.pInputModule, desc.inputSize), desc.pConstants);
  for (std::uint32_t i = 0; several && i < several->count; ++i)
    addSources(sources, desc.format, bytesOf(several->pInputModules[i], several->inputSizes[i]),
               several->pConstants ? several->pConstants[i] : nullptr);
  return sources;
}

/// Tells the schedule, for a scope, that the pause in submissions is not the program's choice.
struct HostIsBusy {
  HostIsBusy() { runtime().scheduler.schedule->hostIsBusy(true); }
  ~HostIsBusy() { runtime().scheduler.schedule->hostIsBusy(false); }
};

/// Runs a step of a build, and gives the caller a log of it if one is wanted.
template <typename Step>
ze_result_t logged(ze_module_build_log_handle_t *log, ze_result_t onFailure, Step step) {
  std::string text;
  ze_result_t result = ZE_RESULT_SUCCESS;
  try {
    const HostIsBusy busy;
    step();
  } catch (const BuildError &error) {
    text = error.what();
    result = onFailure;
  }
  if (log)
    create<BuildLog>(log, nullptr).text = text;
  return result;
}

ze_result_t ModuleCreate(ze_context_handle_t contextHandle, ze_device_handle_t deviceHandle,
                         const ze_module_desc_t *desc, ze_module_handle_t *out,
                         ze_module_build_log_handle_t *log) {
  const auto device = get<Device>(deviceHandle);
  const auto context = getContextOf(contextHandle, *device);
  checkAtMost("format", checked(desc, ZE_STRUCTURE_TYPE_MODULE_DESC).format,
              ZE_MODULE_FORMAT_NATIVE);
  const bool native = desc->format == ZE_MODULE_FORMAT_NATIVE;
  required(out) = nullptr;
  const auto failure =
      native ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  return logged(log, failure, [&] {
    const std::vector<ModuleSource> sources = sourcesOf(*desc);
    const auto *several = extension<const ze_module_program_exp_desc_t>(
        desc, ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC);
    keepModule(sources, several && several->count && several->pBuildFlags ? several->pBuildFlags[0]
                                                                          : desc->pBuildFlags);
    const auto program = buildProgram(*runtime().engine, sources, *context);
    Module &module = create<Module>(out, context);
    module.device = device;
    module.built = module.program = program;
  });
}

ze_result_t ModuleDynamicLink(uint32_t count, ze_module_handle_t *handles,
                              ze_module_build_log_handle_t *log) {
  std::vector<std::shared_ptr<Module>> modules;
  for (const auto handle : arrayOf(handles, count)) {
    modules.push_back(get<Module>(handle));
    checkSameContext(*modules.back(), *modules.front());
  }
  return logged(log, ZE_RESULT_ERROR_MODULE_LINK_FAILURE,
                [&] { link(*runtime().engine, modules); });
}

void ModuleGetNativeBinary(ze_module_handle_t module, size_t *size, uint8_t *out) {
  const Bytes binary = packNativeBinary(*get<Module>(module)->program);
  required(size) = binary.size();
  if (out)
    std::memcpy(out, binary.data(), binary.size());
}

ze_result_t ModuleGetGlobalPointer(ze_module_handle_t module, const char *name, size_t *size,
                                   void **pointer) {
  const auto &globals = get<Module>(module)->program->globals();
  const auto global =
      std::ranges::find(globals, std::string_view(&required(name)), &GlobalVariable::name);
  if (global == globals.end())
    return ZE_RESULT_ERROR_INVALID_GLOBAL_NAME;
  if (size)
    *size = global->size;
  if (pointer)
    *pointer = global->address;
  return ZE_RESULT_SUCCESS;
}

ze_result_t ModuleGetFunctionPointer(ze_module_handle_t module, const char *name, void **pointer) {
  const std::uint64_t address = get<Module>(module)->program->functionAddress(&required(name));
  required(pointer) = reinterpret_cast<void *>(address);
  return address ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_FUNCTION_NAME;
}

void ModuleGetKernelNames(ze_module_handle_t module, uint32_t *count, const char **names) {
  std::vector<const char *> all;
  for (const KernelInfo &kernel : get<Module>(module)->built->kernels())
    all.push_back(kernel.name.c_str());
  answerWith(all, count, names);
}

void ModuleGetProperties(ze_module_handle_t module, ze_module_properties_t *properties) {
  const bool imports = !get<Module>(module)->built->unresolvedImports().empty();
  cleared(properties, ZE_STRUCTURE_TYPE_MODULE_PROPERTIES).flags =
      imports ? ZE_MODULE_PROPERTY_FLAG_IMPORTS : 0;
}

void ModuleBuildLogGetString(ze_module_build_log_handle_t log, size_t *size, char *text) {
  answerWithText(get<BuildLog>(log)->text, size, text);
}

} // namespace

void addModuleCalls(Dispatch &table) {
  table.Module.pfnCreate = EMU_ENTRY(ModuleCreate);
  table.Module.pfnDestroy = entry<destroy<Module>>("zeModuleDestroy");
  table.Module.pfnDynamicLink = EMU_ENTRY(ModuleDynamicLink);
  table.Module.pfnGetNativeBinary = EMU_ENTRY(ModuleGetNativeBinary);
  table.Module.pfnGetGlobalPointer = EMU_ENTRY(ModuleGetGlobalPointer);
  table.Module.pfnGetFunctionPointer = EMU_ENTRY(ModuleGetFunctionPointer);
  table.Module.pfnGetKernelNames = EMU_ENTRY(ModuleGetKernelNames);
  table.Module.pfnGetProperties = EMU_ENTRY(ModuleGetProperties);
  table.ModuleBuildLog.pfnGetString = EMU_ENTRY(ModuleBuildLogGetString);
  table.ModuleBuildLog.pfnDestroy = entry<destroy<BuildLog>>("zeModuleBuildLogDestroy");
}

} // namespace emu
