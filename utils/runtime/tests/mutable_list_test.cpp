// The rules for updating a recorded command.
#include "tests/session.h"

namespace emu::test {
namespace {

/// A closed list with one launch, which appends the digit 1 to a number.
struct Updatable {
  Updatable(Session &s, ze_mutable_command_exp_flags_t flags)
      : queue(s.queue()), gate(s.event()), other(s.kernel("storeSeed")), number(s.shared()) {
    const ze_mutable_command_list_exp_desc_t asMutable = {
        ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_DESC};
    const ze_command_list_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, &asMutable};
    const ze_mutable_command_id_exp_desc_t idDesc = {ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_ID_EXP_DESC,
                                                     nullptr, flags};
    ok(ze().CommandList.pfnCreate(s.context, s.device, &desc, &list));
    ok(updates.pfnGetNextCommandIdWithKernelsExp(list, &idDesc, 1, &other, &id));
    s.launch(list, "appendDigit", number, 1, nullptr, gate);
    ok(ze().CommandList.pfnClose(list));
  }
  ~Updatable() { ok(ze().CommandList.pfnDestroy(list)); }

  ze_result_t setDigit(std::uint32_t digit) const {
    const ze_mutable_kernel_argument_exp_desc_t argument = {
        ZE_STRUCTURE_TYPE_MUTABLE_KERNEL_ARGUMENT_EXP_DESC, nullptr, id, 1, sizeof digit, &digit};
    const ze_mutable_commands_exp_desc_t desc = {ZE_STRUCTURE_TYPE_MUTABLE_COMMANDS_EXP_DESC,
                                                 &argument};
    return updates.pfnUpdateMutableCommandsExp(list, &desc);
  }
  void submit() { ze().CommandQueue.pfnExecuteCommandLists(queue, 1, &list, nullptr); }
  void letRun() const {
    ok(ze().Event.pfnHostSignal(gate));
    ok(ze().CommandQueue.pfnSynchronize(queue, forever));
  }

  const ze_command_list_exp_dditable_t &updates = ze().CommandListExp;
  ze_command_queue_handle_t queue;
  ze_event_handle_t gate;
  ze_kernel_handle_t other;
  std::uint64_t *number;
  ze_command_list_handle_t list = nullptr;
  std::uint64_t id = 0;
};

TEST(MutableList, ArgumentsAndEventsChange) {
  expectClean([](Session &s) {
    Updatable u(s, 0);
    const auto done = s.event();
    ok(u.setDigit(7));
    ok(u.updates.pfnUpdateMutableCommandWaitEventsExp(u.list, u.id, 0, nullptr));
    ok(u.updates.pfnUpdateMutableCommandSignalEventExp(u.list, u.id, done));
    ok(ze().CommandList.pfnClose(u.list));
    u.submit();
    ok(ze().Event.pfnHostSynchronize(done, forever));
    EXPECT_EQ(*u.number, 7U);
  });
}

TEST(MutableList, OnlyWhatWasAnnouncedChanges) {
  expectFinding("invalid-call: .*not made for this kind of update", [](Session &s, bool faulty) {
    Updatable(s, faulty ? ZE_MUTABLE_COMMAND_EXP_FLAG_GROUP_SIZE : 0).setDigit(2);
  });
}

TEST(MutableList, IsIdleForAnUpdateAndClosedAfterIt) {
  expectFinding("handle-lifetime: .*is in use", [](Session &s, bool faulty) {
    Updatable u(s, 0);
    u.submit();
    if (!faulty)
      u.letRun();
    u.setDigit(2);
    u.letRun();
  });
  expectFinding("handle-lifetime: .*has not been closed", [](Session &s, bool faulty) {
    Updatable u(s, 0);
    ok(u.setDigit(2));
    if (!faulty)
      ok(ze().CommandList.pfnClose(u.list));
    u.submit();
    u.letRun();
  });
}

TEST(MutableList, ANewKernelNeedsAllItsArguments) {
  expectFinding("kernel-argument: .*argument 0 was never set", [](Session &s, bool faulty) {
    Updatable u(s, ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_INSTRUCTION |
                       ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_ARGUMENTS);
    if (faulty)
      ok(u.updates.pfnUpdateMutableCommandKernelsExp(u.list, 1, &u.id, &u.other));
    ok(u.setDigit(2));
    ze().CommandList.pfnClose(u.list);
  });
}

} // namespace
} // namespace emu::test
