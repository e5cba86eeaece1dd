// Updates of the commands in a list, through which SYCL updates a graph.
#include "api/mutable_list.h"

#include "api/entry.h"
#include "api/kernel.h"
#include "checks/arguments.h"

#include <bit>

namespace emu {
namespace {

using Mutation = ze_mutable_command_exp_flag_t;
constexpr ze_mutable_command_exp_flags_t ofEvents =
    ZE_MUTABLE_COMMAND_EXP_FLAG_SIGNAL_EVENT | ZE_MUTABLE_COMMAND_EXP_FLAG_WAIT_EVENTS;

std::shared_ptr<CommandList> getMutable(ze_command_list_handle_t handle) {
  auto list = get<CommandList>(handle);
  requireValid(list->isMutable, "the list was not created as mutable");
  return list;
}

void CommandListGetNextCommandIdWithKernelsExp(ze_command_list_handle_t handle,
                                               const ze_mutable_command_id_exp_desc_t *desc,
                                               uint32_t count, ze_kernel_handle_t *kernels,
                                               uint64_t *id) {
  const auto list = getMutable(handle);
  requireValid(!list->closed, "the list is closed");
  checkAtMost("flags", checked(desc, ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_ID_EXP_DESC).flags, 0xff);
  // No flag stands for all those before that of the kernel.
  MutableCommand command = {desc->flags ? desc->flags
                                        : ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_INSTRUCTION - 1};
  for (const auto kernel : arrayOf(kernels, count))
    command.kernels.push_back(get<Kernel>(kernel));
  required(id) = list->mutableCommands.size() + 1;
  list->mutableCommands.push_back(std::move(command));
}

void CommandListGetNextCommandIdExp(ze_command_list_handle_t list,
                                    const ze_mutable_command_id_exp_desc_t *desc, uint64_t *id) {
  CommandListGetNextCommandIdWithKernelsExp(list, desc, 0, nullptr, id);
}

/// One update of one command. It opens the list again.
class Update {
public:
  Update(ze_command_list_handle_t handle, std::uint64_t id, Mutation what)
      : list(getMutable(handle)), target(find(id)) {
    requireValid(target.flags & what, "the command's id was not made for this kind of update");
    checkNotInUse(*list);
    list->closed = false;
  }

  const Command &command() const { return *list->recorded[*target.index]; }

  template <typename Change> void rewrite(Change change) const {
    Command changed = command();
    change(changed);
    checkCommandSuits(changed, *list);
    list->recorded[*target.index] = std::make_shared<const Command>(std::move(changed));
  }

  Kernel &draft() const {
    if (!target.draft) {
      requireValid(command().kernel() != nullptr, "the command is no launch");
      target.draft = *command().kernel();
      target.draft->next = std::get<work::RunKernel>(command().work).launch;
      target.draft->argumentIsSet.assign(target.draft->next.arguments.size(), true);
    }
    return *target.draft;
  }

  const std::shared_ptr<CommandList> list;
  MutableCommand &target;

private:
  MutableCommand &find(std::uint64_t id) const {
    requireValid(id - 1 < list->mutableCommands.size() && list->mutableCommands[id - 1].index,
                 "the list has no command with this id");
    return list->mutableCommands[id - 1];
  }
};

/// One of the descriptors in the chain of zeCommandListUpdateMutableCommandsExp.
void applyDescriptor(ze_command_list_handle_t list, const void *link) {
  const auto draftFor = [&](const auto &desc, Mutation what) -> Kernel & {
    return Update(list, desc.commandId, what).draft();
  };
  switch (typeOf(link)) {
  case ZE_STRUCTURE_TYPE_MUTABLE_KERNEL_ARGUMENT_EXP_DESC: {
    const auto &desc = *static_cast<const ze_mutable_kernel_argument_exp_desc_t *>(link);
    return setArgument(draftFor(desc, ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_ARGUMENTS), desc.argIndex,
                       desc.argSize, desc.pArgValue);
  }
  case ZE_STRUCTURE_TYPE_MUTABLE_GROUP_COUNT_EXP_DESC: {
    const auto &desc = *static_cast<const ze_mutable_group_count_exp_desc_t *>(link);
    draftFor(desc, ZE_MUTABLE_COMMAND_EXP_FLAG_GROUP_COUNT).next.groupCount =
        std::bit_cast<Extent>(required(desc.pGroupCount));
    return;
  }
  case ZE_STRUCTURE_TYPE_MUTABLE_GROUP_SIZE_EXP_DESC: {
    const auto &desc = *static_cast<const ze_mutable_group_size_exp_desc_t *>(link);
    return setGroupSize(draftFor(desc, ZE_MUTABLE_COMMAND_EXP_FLAG_GROUP_SIZE),
                        {desc.groupSizeX, desc.groupSizeY, desc.groupSizeZ});
  }
  case ZE_STRUCTURE_TYPE_MUTABLE_GLOBAL_OFFSET_EXP_DESC: {
    const auto &desc = *static_cast<const ze_mutable_global_offset_exp_desc_t *>(link);
    draftFor(desc, ZE_MUTABLE_COMMAND_EXP_FLAG_GLOBAL_OFFSET).next.globalOffset = {
        desc.offsetX, desc.offsetY, desc.offsetZ};
    return;
  }
  default:
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {FindingKind::Descriptor, "the pNext chain holds what is no update of a launch"});
  }
}

void CommandListUpdateMutableCommandsExp(ze_command_list_handle_t list,
                                         const ze_mutable_commands_exp_desc_t *desc) {
  getMutable(list);
  checkAtMost("flags", checked(desc, ZE_STRUCTURE_TYPE_MUTABLE_COMMANDS_EXP_DESC).flags, 0);
  for (const void *link = desc->pNext; link;
       link = static_cast<const ze_base_desc_t *>(link)->pNext)
    applyDescriptor(list, link);
}

/// The new kernel keeps the range of the launch, and has none of its arguments.
void CommandListUpdateMutableCommandKernelsExp(ze_command_list_handle_t list, uint32_t count,
                                               uint64_t *ids, ze_kernel_handle_t *kernels) {
  for (std::size_t i = 0; const std::uint64_t id : arrayOf(ids, count)) {
    const auto kernel = get<Kernel>(arrayOf(kernels, count)[i++]);
    const Update update(list, id, ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_INSTRUCTION);
    requireValid(std::ranges::count(update.target.kernels, kernel) > 0,
                 "the kernel was not named when the command's id was made");
    Kernel &draft = update.draft();
    Launch launch = draft.next;
    launch.kernel = kernel->next.kernel;
    launch.arguments.assign(kernel->info().parameters.size(), {});
    update.rewrite([&](Command &command) { command.work = work::RunKernel{kernel, launch}; });
    draft = *kernel;
    draft.next = launch;
    draft.argumentIsSet.assign(launch.arguments.size(), false);
  }
}

void CommandListUpdateMutableCommandSignalEventExp(ze_command_list_handle_t list, uint64_t id,
                                                   ze_event_handle_t event) {
  Update(list, id, ZE_MUTABLE_COMMAND_EXP_FLAG_SIGNAL_EVENT).rewrite([&](Command &command) {
    command.signals = event ? get<Event>(event) : nullptr;
  });
}

void CommandListUpdateMutableCommandWaitEventsExp(ze_command_list_handle_t list, uint64_t id,
                                                  uint32_t count, ze_event_handle_t *events) {
  const Update update(list, id, ZE_MUTABLE_COMMAND_EXP_FLAG_WAIT_EVENTS);
  requireValid(!events || count == update.target.waitSlots,
               "the command was appended with another number of events to wait for",
               ZE_RESULT_ERROR_INVALID_SIZE);
  update.rewrite([&](Command &command) {
    command.waits.clear();
    for (const auto event : arrayOf(events, events ? count : 0))
      if (event)
        command.waits.push_back(get<Event>(event));
  });
}

} // namespace

void bindCommandId(CommandList &list) {
  if (list.mutableCommands.empty() || list.mutableCommands.back().index)
    return;
  MutableCommand &wanted = list.mutableCommands.back();
  const Command &command = *list.recorded.back();
  // The second adapter may move a buffer between asking for the id and launching the kernel.
  if (!command.kernel() && (wanted.flags & ofEvents) == 0)
    return;
  wanted.index = list.recorded.size() - 1;
  wanted.waitSlots = command.waits.size();
}

void applyUpdates(CommandList &list) {
  for (MutableCommand &updated : list.mutableCommands) {
    if (!updated.draft || !updated.index)
      continue;
    Kernel &draft = *updated.draft;
    setGroupSize(draft, draft.next.groupSize);
    checkLaunch(draft, engineInfo(*draft.device));
    if (draft.next.cooperative)
      checkCooperativeLaunch(draft, draft.next, *runtime().engine);
    Command command = *list.recorded[*updated.index];
    std::get<work::RunKernel>(command.work).launch = draft.next;
    list.recorded[*updated.index] = std::make_shared<const Command>(std::move(command));
    updated.draft.reset();
  }
}

void addMutableListCalls(Dispatch &table) {
  auto &calls = table.CommandListExp;
  calls.pfnGetNextCommandIdExp = EMU_ENTRY(CommandListGetNextCommandIdExp);
  calls.pfnGetNextCommandIdWithKernelsExp = EMU_ENTRY(CommandListGetNextCommandIdWithKernelsExp);
  calls.pfnUpdateMutableCommandsExp = EMU_ENTRY(CommandListUpdateMutableCommandsExp);
  calls.pfnUpdateMutableCommandKernelsExp = EMU_ENTRY(CommandListUpdateMutableCommandKernelsExp);
  calls.pfnUpdateMutableCommandSignalEventExp =
      EMU_ENTRY(CommandListUpdateMutableCommandSignalEventExp);
  calls.pfnUpdateMutableCommandWaitEventsExp =
      EMU_ENTRY(CommandListUpdateMutableCommandWaitEventsExp);
}

} // namespace emu
