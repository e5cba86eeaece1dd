// Unwinding takes longer than a launch. So each stack is unwound once, and after that is recognised
// by the return addresses that it has in the same places.
#include "core/host_stack.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <unwind.h>

namespace emu {
namespace {

constexpr std::size_t maxStackDepth = 128;
constexpr std::size_t maxKnownStacks = 4096, maxKnownAtOneDepth = 64;

struct UnwoundStack {
  std::vector<std::uintptr_t> returnAddresses;
  std::vector<const std::uintptr_t *> slots; ///< Where each of them lies.

  /// Each frame that matches shows that the next one exists, so this stays inside the stack.
  [[gnu::no_sanitize("address", "thread")]] bool isCurrent() const {
    for (std::size_t i = 0; i < slots.size(); ++i)
      if (*slots[i] != returnAddresses[i])
        return false;
    return true;
  }
};

/// From the caller of the function whose frame is at `top`.
std::shared_ptr<UnwoundStack> unwindAbove(std::uintptr_t top) {
  const auto stack = std::make_shared<UnwoundStack>();
  auto visit = [&](_Unwind_Context *frame) {
    int interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    const std::uintptr_t slot = _Unwind_GetCFA(frame) - sizeof address;
    if (address != 0 && (slot > top || interrupted || !stack->slots.empty())) {
      // A signal leaves the address of the instruction itself, and not of the next.
      stack->returnAddresses.push_back(address + interrupted);
      stack->slots.push_back(reinterpret_cast<const std::uintptr_t *>(slot));
    }
    return stack->slots.size() < maxStackDepth ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace([](_Unwind_Context *frame,
                       void *data) { return (*static_cast<decltype(visit) *>(data))(frame); },
                    &visit);
  return stack;
}

struct KnownStacks {
  std::mutex lock;
  std::unordered_map<std::uintptr_t, std::vector<std::shared_ptr<UnwoundStack>>> byTop;
};

/// Never destroyed: the SYCL runtime frees memory while the process exits.
KnownStacks *knownStacks = nullptr;

} // namespace

void startRecordingHostStacks() { knownStacks = new KnownStacks; }

[[gnu::noinline]] HostStack recordHostStack() {
  if (!knownStacks)
    return nullptr;
  KnownStacks &known = *knownStacks;
  const auto top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  const std::lock_guard guard(known.lock);
  if (known.byTop.size() > maxKnownStacks)
    known.byTop.clear();
  auto &candidates = known.byTop[top];
  auto found = std::ranges::find_if(candidates, &UnwoundStack::isCurrent);
  if (found == candidates.end()) {
    if (candidates.size() == maxKnownAtOneDepth)
      candidates.pop_back();
    found = candidates.insert(candidates.begin(), unwindAbove(top));
  }
  return {*found, &(*found)->returnAddresses};
}

} // namespace emu
