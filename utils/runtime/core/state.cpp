#include "core/state.h"

#include "core/lock.h"
#include "core/module.h"
#include "core/reporting.h"
#include "core/runtime.h"
#include "core/short_names.h"
#include "core/threads.h"

#include <fmt/format.h>

#include <csignal>
#include <ranges>
#include <semaphore.h>

namespace emu {
namespace {

constexpr std::size_t tasksShownPerStream = 8;

sem_t stateRequests;

std::string describeUnset(const Signal &signal) {
  return signal.signaller ? "which " + signal.signaller->stream->name + " has yet to signal"
                          : "which no submitted command signals";
}

std::string describe(const Task &task) {
  const Command &command = *task.command;
  std::string text = command.what;
  if (const auto kernel = command.kernel())
    text += " of " + shortKernelName(kernel->info().name);
  for (std::size_t i = 0; i < task.waits.size(); ++i)
    if (!task.waits[i]->set)
      text += fmt::format("; waits for {}, {}", command.waits[i]->name(),
                          describeUnset(*task.waits[i]));
  if (command.signals)
    text += "; signals " + command.signals->name();
  return text;
}

std::string describeQueues() {
  const Scheduler &scheduler = runtime().scheduler;
  std::string text;
  for (const Scheduler::Waiter &waiter : scheduler.hostWaits()) {
    text += fmt::format("  host thread {} is in {} for {}", waiter.thread, waiter.call,
                        waiter.subject.name());
    const bool forSignal = dynamic_cast<const Signalled *>(&waiter.subject) != nullptr;
    text += (forSignal ? ", " + describeUnset(*waiter.signal) : "") + '\n';
  }
  for (const auto &stream : scheduler.busyStreams()) {
    text += fmt::format("  {}: {} pending\n", stream->name, stream->tasks.size());
    for (const Task &task : stream->tasks | std::views::take(tasksShownPerStream))
      text += fmt::format("    {} {}\n", task.started() ? "running:" : "queued: ", describe(task));
  }
  return text.empty() ? "  all queues are idle\n" : text;
}

void printState() {
  std::string text = "sycl-emu: state:\n";
  {
    const std::lock_guard guard(driverLock);
    text += describeQueues();
  }
  text += runtime().engine->describeRunningKernels() + "sycl-emu: end of state\n";
  std::fputs(text.c_str(), stderr);
}

} // namespace

void reportDeadlock(const Scheduler::Waiter &waiter) {
  std::string queues = describeQueues();
  queues.pop_back();
  report({FindingKind::Deadlock,
          fmt::format("{} for {} cannot end: no command can run, and every host thread waits\n{}",
                      waiter.call, waiter.subject.name(), queues)});
  endProgram();
}

void printStateOnSignal() {
  struct sigaction action = {};
  sigaction(SIGQUIT, nullptr, &action);
  // A shell starts background jobs with SIGQUIT ignored, which is not the program's choice.
  if (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
    return;
  sem_init(&stateRequests, 0, 0);
  startThread("emu-state", [] {
    for (;;)
      if (sem_wait(&stateRequests) == 0)
        printState();
  });
  action.sa_handler = [](int) { sem_post(&stateRequests); };
  action.sa_flags = SA_RESTART;
  sigaction(SIGQUIT, &action, nullptr);
}

} // namespace emu
