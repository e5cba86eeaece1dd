#include "engines/cpu/debugged_threads.h"

#include "engines/cpu/group.h"

#include <sys/mman.h>
#include <utility>

namespace emu {
namespace {

/// As much as a host thread has. Only the pages that are touched take memory.
constexpr std::uint64_t threadStackBytes = 8 << 20;

thread_local DebuggedThreads *beginning = nullptr;
thread_local bool stopIsRequested = false;

bool shouldStop() { return stopIsRequested; }
void stopped() { stopIsRequested = false; }

} // namespace

DebuggedThreads::DebuggedThreads(Group &group)
    : group(group), threads(group.grid.threads),
      stacks(static_cast<char *>(mmap(nullptr, threads.size() * threadStackBytes,
                                      PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
  if (stacks == MAP_FAILED)
    throw std::bad_alloc();
  madvise(stacks, threads.size() * threadStackBytes, MADV_NOHUGEPAGE);
}

DebuggedThreads::~DebuggedThreads() { munmap(stacks, threads.size() * threadStackBytes); }

char *DebuggedThreads::stackOf(std::uint32_t thread) const {
  return stacks + thread * threadStackBytes;
}

bool DebuggedThreads::runThreads(GroupContext *context, std::uint32_t first, std::uint32_t end) {
  auto &group = static_cast<Group &>(*context);
  if (!group.debugged)
    group.debugged = std::make_unique<DebuggedThreads>(group);
  DebuggedThreads &self = *group.debugged;
  for (std::uint32_t t = first; t < end && !self.failed; ++t) {
    if (group.points[t] == startPoint)
      self.prepare(t);
    self.resume(t);
  }
  return !self.failed;
}

void DebuggedThreads::prepare(std::uint32_t thread) {
  ucontext_t &context = threads[thread].context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = stackOf(thread), .ss_size = threadStackBytes};
  makecontext(&context, begin, 0);
  beginning = this;
}

void DebuggedThreads::begin() {
  asm(".cfi_undefined rip"); // Backtraces end here.
  DebuggedThreads &self = *beginning;
  const std::uint32_t thread = self.group.thread;
  self.failed |= !self.group.grid.kernel.compiledEntry(&self.group, thread, thread + 1);
  setcontext(&self.scheduler);
}

void DebuggedThreads::resume(std::uint32_t thread) {
  group.thread = thread;
  inThread = true;
  swapcontext(&scheduler, &threads[thread].context);
  inThread = false;
}

/// True if the thread was woken only to stop in the debugger, and has to pause again.
bool DebuggedThreads::pause(Group *group, std::uint32_t site) {
  DebuggedThreads &self = *group->debugged;
  Thread &thread = self.threads[group->thread];
  group->points[group->thread] = site;
  thread.inUseFrom = static_cast<const char *>(__builtin_frame_address(0));
  swapcontext(&thread.context, &self.scheduler);
  return stopIsRequested;
}

std::vector<Hook> DebuggedThreads::hooks() {
  return {{"emu_pause", pause}, {"emu_should_stop", shouldStop}, {"emu_stopped", stopped}};
}

void DebuggedThreads::requestStop(std::uint32_t) { stopIsRequested = true; }

void DebuggedThreads::stopIfRequested(std::uint32_t thread) {
  if (stopIsRequested && !inThread && group.points[thread] < failedPoint)
    resume(thread);
}

std::string DebuggedThreads::snapshot() const {
  std::string bytes;
  for (std::uint32_t t = 0; t < threads.size(); ++t)
    if (group.points[t] < failedPoint)
      bytes.append(threads[t].inUseFrom, static_cast<const char *>(stackOf(t + 1)));
  return bytes;
}

} // namespace emu
