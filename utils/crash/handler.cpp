// Appends the stack of a crashing thread to the file that SYCL_SUITE_EVENTS names. The harness
// finds the symbols: here the heap may be corrupt, so nothing allocates.
//
//   crash PID SIGNAL
//   frame PID OFFSET PATH      innermost first; PATH is empty for generated code

#include <atomic>
#include <climits>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <link.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

namespace {

constexpr int maxFrames = 48;

char eventsPath[PATH_MAX];
char programPath[PATH_MAX];
char line[PATH_MAX + 64];
// A stack overflow leaves no room on the thread's own stack.
alignas(16) char spareStack[64 * 1024];
int events = -1;

void append(int length) {
  if (length > 0 && length < static_cast<int>(sizeof line) && write(events, line, length) < 0)
    events = -1;
}

struct Place {
  std::uintptr_t address;
  std::uintptr_t offset = 0;
  const char *path = "";
};

int searchModule(dl_phdr_info *module, std::size_t, void *data) {
  Place &place = *static_cast<Place *>(data);
  const std::uintptr_t offset = place.address - module->dlpi_addr;
  for (int i = 0; i < module->dlpi_phnum; ++i)
    if (const auto &segment = module->dlpi_phdr[i];
        segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz) {
      place.offset = offset;
      place.path = *module->dlpi_name ? module->dlpi_name : programPath;
      return 1;
    }
  return 0;
}

void writeFrame(std::uintptr_t address) {
  Place place = {address};
  dl_iterate_phdr(searchModule, &place);
  append(std::snprintf(line, sizeof line, "frame %d %zx %s\n", getpid(), place.offset, place.path));
}

_Unwind_Reason_Code visitFrame(_Unwind_Context *frame, void *data) {
  int &written = *static_cast<int *>(data);
  int interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
  // The frames before the interrupted one are handlers. A return address lies just past its call.
  if (address && (written > 0 || interrupted)) {
    writeFrame(interrupted ? address : address - 1);
    ++written;
  }
  return written < maxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void writeStack(const siginfo_t &info, greg_t *registers) {
  const greg_t instruction = registers[REG_RIP];
  const greg_t stack = registers[REG_RSP];
  // After a call through a wild pointer there is no code to unwind: start from the caller.
  if (info.si_signo == SIGSEGV && info.si_code > 0 &&
      reinterpret_cast<greg_t>(info.si_addr) == instruction) {
    writeFrame(instruction);
    registers[REG_RIP] = *reinterpret_cast<const greg_t *>(stack) - 1;
    registers[REG_RSP] += sizeof(greg_t);
  }
  int written = 0;
  _Unwind_Backtrace(visitFrame, &written);
  registers[REG_RIP] = instruction;
  registers[REG_RSP] = stack;
}

void onCrash(int number, siginfo_t *info, void *context) {
  static std::atomic<pid_t> reporter = 0;
  pid_t first = 0;
  if (reporter.compare_exchange_strong(first, gettid())) {
    events = open(eventsPath, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (readlink("/proc/self/exe", programPath, sizeof programPath - 1) > 0 && info && context) {
      append(std::snprintf(line, sizeof line, "crash %d %d\n", getpid(), number));
      writeStack(*info, static_cast<ucontext_t *>(context)->uc_mcontext.gregs);
    }
  } else if (first != gettid()) {
    sleep(5); // The first thread ends the process once it has written.
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

[[gnu::constructor]] void install() {
  const char *path = std::getenv("SYCL_SUITE_EVENTS");
  if (!path)
    return;
  std::snprintf(eventsPath, sizeof eventsPath, "%s", path);
  if (stack_t stack; sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE)) {
    stack = {.ss_sp = spareStack, .ss_flags = 0, .ss_size = sizeof spareStack};
    sigaltstack(&stack, nullptr);
  }
  struct sigaction action = {};
  action.sa_sigaction = onCrash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
  // A sanitizer has set its handlers by now, and says more than this one could.
  for (const int number : signals)
    if (struct sigaction old; sigaction(number, nullptr, &old) == 0 && old.sa_handler == SIG_DFL)
      sigaction(number, &action, nullptr);
}

} // namespace

/// A shared AddressSanitizer would refuse to start behind a preloaded library.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("default")]] const char *__asan_default_options() {
  return "verify_asan_link_order=0";
}
