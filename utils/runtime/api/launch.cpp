// The ways to launch a kernel.
#include "api/append.h"
#include "api/entry.h"
#include "api/kernel.h"
#include "checks/arguments.h"
#include "core/debugger.h"
#include "core/execute.h"

namespace emu {
namespace {

Command launchCommand(ze_kernel_handle_t handle, const ze_group_count_t &groups) {
  const auto kernel = get<Kernel>(handle);
  checkLaunch(*kernel, engineInfo(*kernel->device));
  work::RunKernel run = {kernel, kernel->next};
  run.launch.groupCount = {groups.groupCountX, groups.groupCountY, groups.groupCountZ};
  if (auto *program =
          debugsKernels() ? dynamic_cast<DebuggableProgram *>(&*kernel->program) : nullptr) {
    const Unlocked unlocked;
    program->showToDebugger(run.launch.kernel, std::string(plantedKernelFault),
                            settings().seed.has_value());
  }
  return {"launch", std::move(run)};
}

void CommandListAppendLaunchKernel(ze_command_list_handle_t list, ze_kernel_handle_t kernel,
                                   const ze_group_count_t *groups, ze_event_handle_t signal,
                                   uint32_t count, ze_event_handle_t *waits) {
  append(list, launchCommand(kernel, required(groups)), {signal, count, waits});
}

void CommandListAppendLaunchCooperativeKernel(ze_command_list_handle_t list,
                                              ze_kernel_handle_t kernel,
                                              const ze_group_count_t *groups,
                                              ze_event_handle_t signal, uint32_t count,
                                              ze_event_handle_t *waits) {
  Command command = launchCommand(kernel, required(groups));
  Launch &launch = std::get<work::RunKernel>(command.work).launch;
  launch.cooperative = true;
  checkCooperativeLaunch(*command.kernel(), launch, *runtime().engine);
  append(list, std::move(command), {signal, count, waits});
}

void CommandListAppendLaunchKernelIndirect(ze_command_list_handle_t list, ze_kernel_handle_t kernel,
                                           const ze_group_count_t *groups, ze_event_handle_t signal,
                                           uint32_t count, ze_event_handle_t *waits) {
  Command command = launchCommand(kernel, {});
  command.ranges = {
      rangeAt("the group count of a launch", AccessKind::Read, groups, sizeof *groups)};
  append(list, std::move(command), {signal, count, waits});
}

void CommandListAppendLaunchKernelWithParameters(ze_command_list_handle_t list,
                                                 ze_kernel_handle_t kernel,
                                                 const ze_group_count_t *groups,
                                                 const void *extensions, ze_event_handle_t signal,
                                                 uint32_t count, ze_event_handle_t *waits) {
  requireCurrentApi(*get<CommandList>(list)->device);
  if (extensions) {
    using Cooperative = ze_command_list_append_launch_kernel_param_cooperative_desc_t;
    const auto &cooperative = checked(static_cast<const Cooperative *>(extensions),
                                      ZE_STRUCTURE_TYPE_COMMAND_LIST_APPEND_PARAM_COOPERATIVE_DESC);
    require(!cooperative.pNext, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
    if (cooperative.isCooperative)
      return CommandListAppendLaunchCooperativeKernel(list, kernel, groups, signal, count, waits);
  }
  CommandListAppendLaunchKernel(list, kernel, groups, signal, count, waits);
}

void CommandListAppendLaunchKernelWithArguments(ze_command_list_handle_t list,
                                                ze_kernel_handle_t handle, ze_group_count_t groups,
                                                ze_group_size_t size, void **arguments,
                                                const void *extensions, ze_event_handle_t signal,
                                                uint32_t count, ze_event_handle_t *waits) {
  const auto kernel = get<Kernel>(handle);
  requireCurrentApi(*kernel->device);
  setGroupSize(*kernel, {size.groupSizeX, size.groupSizeY, size.groupSizeZ});
  for (std::uint32_t index = 0; const auto [bytes, value] : unpackArguments(*kernel, arguments))
    setArgument(*kernel, index++, bytes, value);
  CommandListAppendLaunchKernelWithParameters(list, handle, &groups, extensions, signal, count,
                                              waits);
}

} // namespace

std::vector<ArgumentValue> unpackArguments(const Kernel &kernel, void **arguments) {
  const std::vector<Parameter> &parameters = kernel.info().parameters;
  std::vector<ArgumentValue> values;
  for (const void *argument : arrayOf(arguments, parameters.size())) {
    const Parameter &parameter = parameters[values.size()];
    if (parameter.kind == ParameterKind::Local)
      values.push_back({required(static_cast<const std::size_t *>(argument)), nullptr});
    else
      values.push_back({parameter.size, argument});
  }
  return values;
}

void addLaunchCalls(Dispatch &table) {
  auto &list = table.CommandList;
  list.pfnAppendLaunchKernel = EMU_ENTRY(CommandListAppendLaunchKernel);
  list.pfnAppendLaunchCooperativeKernel = EMU_ENTRY(CommandListAppendLaunchCooperativeKernel);
  list.pfnAppendLaunchKernelIndirect = EMU_ENTRY(CommandListAppendLaunchKernelIndirect);
  list.pfnAppendLaunchKernelWithParameters = EMU_ENTRY(CommandListAppendLaunchKernelWithParameters);
  list.pfnAppendLaunchKernelWithArguments = EMU_ENTRY(CommandListAppendLaunchKernelWithArguments);
}

} // namespace emu
