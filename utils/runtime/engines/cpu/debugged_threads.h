// Under a debugger each thread of a work-group has a stack of its own, and a pause is a call that
// returns when the thread's turn comes again. So `next` over a barrier stays with its work-item.
#pragma once

#include "compiler/abi.h"
#include "engines/cpu/monitor.h"

#include <ucontext.h>

namespace emu {

class DebuggedThreads {
public:
  /// Throws std::bad_alloc.
  explicit DebuggedThreads(Group &group);
  DebuggedThreads(const DebuggedThreads &) = delete;
  ~DebuggedThreads();

  /// A KernelEntry, for a Group that has such threads.
  static bool runThreads(GroupContext *context, std::uint32_t first, std::uint32_t end);
  /// The functions that debuggable code calls.
  static std::vector<Hook> hooks();
  /// Makes the kernel stop in the debugger, once the hook that is running returns.
  static void requestStop(std::uint32_t site);

  /// If a stop was requested while the thread is paused, stops there.
  void stopIfRequested(std::uint32_t thread);
  /// What the paused threads hold outside their frames.
  std::string snapshot() const;

private:
  struct Thread {
    ucontext_t context;
    const char *inUseFrom; ///< The top of its stack, while it is paused.
  };

  static void begin();
  static bool pause(Group *group, std::uint32_t site);
  void prepare(std::uint32_t thread);
  void resume(std::uint32_t thread);
  char *stackOf(std::uint32_t thread) const;

  Group &group;
  std::vector<Thread> threads;
  char *const stacks;
  ucontext_t scheduler{};
  bool inThread = false, failed = false;
};

} // namespace emu
