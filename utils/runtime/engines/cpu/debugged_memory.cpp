#include "engines/cpu/debugged_memory.h"

#include "core/debugger.h"
#include "engines/cpu/address.h"

#include <mutex>
#include <sys/mman.h>

namespace emu {
namespace {

/// No address is used twice.
constexpr std::uint64_t arenaBytes = std::uint64_t{1} << 43;
/// So that a pointer before the first block is still taken for one to the device.
constexpr std::uint64_t arenaMargin = std::uint64_t{1} << 36;
constexpr std::uint64_t arenaPage = 4096;

constinit std::mutex arenaLock;
std::uint64_t arenaUsed = arenaMargin;
unsigned arenaUsers = 0;

void *mapProtected(void *address, std::uint64_t size, int flags) {
  return mmap(address, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

void protectArena() {
  if (debuggedDeviceMemory.size > 0)
    mprotect(reachable(debuggedDeviceMemory.begin + arenaMargin), arenaUsed - arenaMargin,
             arenaUsers > 0 ? PROT_READ | PROT_WRITE : PROT_NONE);
}

} // namespace

std::byte *allocateDebuggedMemory(std::uint64_t size, std::uint64_t alignment) {
  const std::lock_guard guard(arenaLock);
  auto &arena = debuggedDeviceMemory;
  if (arena.size == 0)
    if (const void *mapping = mapProtected(nullptr, arenaBytes, 0); mapping != MAP_FAILED)
      arena = {addressOf(mapping), arenaBytes};
  const std::uint64_t begin = alignUp(arena.begin + arenaUsed, std::max(alignment, arenaPage));
  if (begin + size > arena.begin + arena.size)
    return nullptr;
  arenaUsed = alignUp(begin + size, arenaPage) - arena.begin;
  protectArena();
  return reachable(begin);
}

bool releaseDebuggedMemory(std::byte *block, std::uint64_t size) {
  if (!isDeviceOnlyAddress(addressOf(block)))
    return false;
  const std::lock_guard guard(arenaLock);
  mapProtected(block, size, MAP_FIXED);
  return true;
}

DeviceMemoryAccess::DeviceMemoryAccess() {
  if (!debugsKernels())
    return;
  const std::lock_guard guard(arenaLock);
  if (arenaUsers++ == 0)
    protectArena();
}

DeviceMemoryAccess::~DeviceMemoryAccess() {
  if (!debugsKernels())
    return;
  const std::lock_guard guard(arenaLock);
  if (--arenaUsers == 0)
    protectArena();
}

} // namespace emu
