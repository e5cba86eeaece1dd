#include "checks/host_access.h"

#include "core/reporting.h"

#include <csignal>

namespace emu {
namespace {

struct sigaction previous;

// Not async-signal-safe, and need not be: the signal comes from the access itself, and neither the
// allocator nor the driver ever touches device memory.
void onFault(int signal, siginfo_t *info, void *context) {
  const auto address = reinterpret_cast<std::uint64_t>(info->si_addr);
  const bool raisedByAccess = info->si_code > 0;
  const auto allocation =
      raisedByAccess && isDeviceOnlyAddress(address) ? findMemoryObject(address) : std::nullopt;
  if (allocation) {
    report({.kind = FindingKind::AddressSpace,
            .message = std::string("the host accessed ") + describe(allocation->kind) +
                       ", which only kernels and copies may touch",
            .address = address,
            .memory = describe(*allocation)});
    endProgram();
  }
  if (previous.sa_flags & SA_SIGINFO)
    return previous.sa_sigaction(signal, info, context);
  if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN)
    return previous.sa_handler(signal);
  sigaction(signal, &previous, nullptr);
  if (!raisedByAccess)
    raise(signal);
}

} // namespace

void watchHostAccessToDeviceMemory() {
  struct sigaction action = {};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &previous);
}

} // namespace emu
